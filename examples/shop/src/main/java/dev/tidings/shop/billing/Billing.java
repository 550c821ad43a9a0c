package dev.tidings.shop.billing;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The billing service. */
@SpringBootApplication
public class Billing {}
