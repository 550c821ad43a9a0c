CREATE TABLE IF NOT EXISTS invoices (number serial PRIMARY KEY, order_id uuid NOT NULL, amount numeric NOT NULL);
