package dev.tidings.shop.shipping;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The shipping service. */
@SpringBootApplication
public class Shipping {}
