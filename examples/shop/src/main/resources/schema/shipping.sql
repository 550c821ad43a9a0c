CREATE TABLE IF NOT EXISTS shipments (number serial PRIMARY KEY, order_id uuid NOT NULL);
