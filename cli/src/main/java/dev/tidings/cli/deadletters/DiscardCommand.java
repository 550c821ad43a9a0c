package dev.tidings.cli.deadletters;

import dev.tidings.DeadLetters;
import picocli.CommandLine.Command;

@Command(name = "discard", description = "Delete dead letters for good.")
final class DiscardCommand extends Removal {
  @Override
  String participle() {
    return "discarded";
  }

  @Override
  long remove(DeadLetters letters) {
    return letters.discard();
  }
}
