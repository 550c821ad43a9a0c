package dev.tidings.shop.orders;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The orders service. */
@SpringBootApplication
public class Orders {}
