@import dev.tidings.registry.server.console.*
@import java.util.List
@param Frame frame
@param DiffPage page
!{var name = page.contract().name(); var comparison = page.comparison(); var old = comparison.oldVersion(); var next = comparison.newVersion();}
!{var mode = comparison.mode().name().toLowerCase(java.util.Locale.ROOT);}
@template.layout(frame = frame, title = name + " " + old + " → " + next, section = "Contracts", content = @`
  <div class="heading">
    <div>
      <a class="back" href="${Links.contract(name)}">${name}</a>
      <h1>From ${old.toString()} to ${next.toString()}</h1>
    </div>
    <form class="filters">
      @for(String end : List.of("from", "to"))
        <label>${end}
          <select name="${end}" data-submit>
            @for(var each : page.contract().versions())
              <option selected="${each.id().version().equals(end.equals("from") ? old : next)}">${each.id().version().toString()}</option>
            @endfor
          </select>
        </label>
      @endfor
      <noscript><button>Compare</button></noscript>
    </form>
  </div>
  @if(!page.sameMajor())
    <div class="notice"><strong>A new major may change anything.</strong> Subscribers need a handler for each major, or an upcaster between them.</div>
  @elseif(comparison.passes())
    <div class="notice good"><strong>This change passes.</strong> The contract's compatibility is ${mode}.</div>
  @else
    <div class="notice bad"><strong>This change fails.</strong> The contract's compatibility is ${mode}.</div>
  @endif
  @for(var rename : comparison.renames())
    <div class="notice ${rename.accepted() ? "" : "deprecated"}">
      <code>${rename.from()}</code> ${rename.accepted() ? "is" : "seems to be"} renamed to <code>${rename.to()}</code>, so readers of the other version do not see its value.
    </div>
  @endfor
  @template.verdict("backward", next, old, comparison.backward())
  @template.verdict("forward", old, next, comparison.forward())
  <section class="card" id="changes">
    <h2>Fields</h2>
    @if(page.changes().isEmpty())
      <p class="muted">The tables of fields do not differ.</p>
    @else
      <table>
        <thead><tr><th>Field</th><th>Change</th><th>In ${old.toString()}</th><th>In ${next.toString()}</th></tr></thead>
        <tbody>
        @for(var change : page.changes())
          <tr>
            <td><code>${change.path()}</code></td>
            <td><span class="badge ${change.kind()}">${change.kind()}</span></td>
            <td class="muted">${change.before() == null ? "–" : change.before().summary()}</td>
            <td>${change.after() == null ? "–" : change.after().summary()}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  <section class="card">
    <h2>Schema</h2>
    @if(page.lines().isEmpty())
      <p class="muted">The files are the same, or too long to compare line by line.</p>
    @else
      <div class="diff">
        @for(String line : page.lines())
          <div class="${line.startsWith("+") ? "plus" : line.startsWith("-") ? "minus" : line.startsWith(" ") ? null : "hunk"}">${line}</div>
        @endfor
      </div>
    @endif
  </section>
`)
