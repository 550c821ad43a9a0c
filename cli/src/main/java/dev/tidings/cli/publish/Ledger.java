package dev.tidings.cli.publish;

import dev.tidings.InvalidMessageException;
import dev.tidings.PublishException;
import dev.tidings.Receipt;
import dev.tidings.cli.input.Documents;
import dev.tidings.cli.shell.Exit;
import dev.tidings.cli.shell.Failures;
import dev.tidings.cli.shell.JsonOption;
import dev.tidings.cli.shell.Refusal;
import dev.tidings.cli.shell.Terminal;
import dev.tidings.cli.shell.Words;
import tools.jackson.databind.node.ObjectNode;

/**
 * Says what became of each document: as a line of JSON each, and for people as runs of neighbours
 * with the same fate. It belongs to one thread.
 */
final class Ledger {
  private enum Fate {
    SENT("sent", "Sent"),
    NOT_SENT("not-sent", "Not sent"),
    UNCONFIRMED("unconfirmed", "Unconfirmed, and perhaps stored");

    final String status;
    final String heading;

    Fate(String status, String heading) {
      this.status = status;
      this.heading = heading;
    }
  }

  private final Terminal terminal;
  private final JsonOption json;
  private final Documents input;
  private final boolean sensitive;
  private Exit exit = Exit.YES;
  private boolean hopeless;
  private boolean mute;
  private Fate fate = Fate.SENT;
  private long count;
  private long firstLine;
  private long lastLine;

  Ledger(Terminal terminal, JsonOption json, Documents input, boolean sensitive) {
    this.sensitive = sensitive;
    this.terminal = terminal;
    this.json = json;
    this.input = input;
  }

  /** Whether something has failed that the next document would not escape. */
  boolean isHopeless() {
    return hopeless;
  }

  void sent(long line, Receipt receipt) {
    add(line, Fate.SENT);
    if (json.on()) {
      print(entry(line).put("id", receipt.id()).put("topic", receipt.topic()));
    }
  }

  void failed(long line, Throwable error) {
    add(
        line,
        error instanceof PublishException e && e.mayHaveBeenStored()
            ? Fate.UNCONFIRMED
            : Fate.NOT_SENT);
    exit = exit.and(Failures.exit(error));
    ObjectNode entry = entry(line).put("reason", error.getMessage());
    if (error instanceof PublishException e) {
      entry.put("id", e.id());
    } else if (error instanceof InvalidMessageException e) {
      entry.set("violations", JsonOption.of(e.violations(), sensitive));
    }
    // When the broker fails, thousands of messages fail with it.
    if (!(hopeless && error instanceof PublishException)) {
      terminal.note("error: " + (error instanceof Refusal ? "" : input.place(line) + ": ")
          + error.getMessage());
    }
    hopeless |= !(error instanceof InvalidMessageException);
    print(entry);
  }

  /** Ends the account, and gives the exit code. */
  Exit close(boolean inputEnded) {
    if (count == 0) {
      say("Nothing was sent" + (inputEnded ? ": " + input.name() + " is empty." : "."));
    } else {
      endRun();
      if (!inputEnded) {
        say("Stopped there: nothing after that was sent.");
      }
    }
    return exit;
  }

  private void add(long line, Fate next) {
    if (next != fate) {
      endRun();
      fate = next;
    }
    firstLine = count++ == 0 ? line : firstLine;
    lastLine = line;
  }

  private void endRun() {
    if (count > 0) {
      say(fate.heading + ": " + Words.count(count, "message")
          + (firstLine == lastLine
              ? ", line " + firstLine
              : ", lines " + firstLine + " to " + lastLine)
          + ".");
    }
    count = 0;
  }

  private ObjectNode entry(long line) {
    return JsonOption.object().put("line", line).put("status", fate.status);
  }

  private void print(ObjectNode entry) {
    write(() -> json.print(terminal, entry));
  }

  private void say(String line) {
    write(() -> json.say(terminal, line));
    if (mute) {
      terminal.note(line);
    }
  }

  /** Once standard output is closed, sending stops and the account goes on on standard error. */
  private void write(Runnable output) {
    try {
      if (!mute) {
        output.run();
      }
    } catch (Refusal closed) {
      mute = true;
      hopeless = true;
      exit = exit.and(Failures.report(closed, terminal, false));
    }
  }
}
