package dev.tidings;

import java.time.Instant;

/**
 * The broker's word that it has stored a message.
 *
 * @param id the message's id
 * @param topic the topic, with any template filled in
 * @param time the time that the message carries
 */
public record Receipt(String id, String topic, Instant time) {}
