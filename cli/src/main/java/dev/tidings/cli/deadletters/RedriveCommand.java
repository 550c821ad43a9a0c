package dev.tidings.cli.deadletters;

import dev.tidings.DeadLetters;
import picocli.CommandLine.Command;

@Command(
    name = "redrive",
    description = "Send dead letters back to their group alone, under the same ids.")
final class RedriveCommand extends Removal {
  @Override
  String participle() {
    return "redriven";
  }

  @Override
  long remove(DeadLetters letters) {
    return letters.redrive();
  }
}
