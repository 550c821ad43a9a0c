package dev.tidings.registry.server.console;

/**
 * The form that asks for a token.
 *
 * @param next the page to go on to
 * @param refused whether the last token was unknown
 */
public record SignInPage(String next, boolean refused) {}
