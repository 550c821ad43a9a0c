@import dev.tidings.registry.server.console.*
@param Frame frame
@param AuditPage page
!{var entries = page.entries();}
@template.layout(frame = frame, title = "Audit log", section = "Audit log", content = @`
  <div class="heading">
    <div>
      <h1>Audit log</h1>
      <p>Every change, newest first.</p>
    </div>
  </div>
  <form class="filters" role="search">
    <input type="search" name="subject" value="${page.subject()}" placeholder="The full name of a contract, version or service" aria-label="Subject" autocomplete="off">
  </form>
  <section class="card">
    @if(entries.isEmpty())
      <div class="empty"><h2>No changes</h2></div>
    @else
      <table>
        <thead><tr><th>When</th><th>Who</th><th>Action</th><th>Subject</th><th>Details</th></tr></thead>
        <tbody>
        @for(var entry : entries)
          <tr>
            <td class="tight muted">${Frame.exact(entry.at())}</td>
            <td class="tight">${entry.actor()}</td>
            <td><span class="badge" data-action="${entry.action()}">${entry.action()}</span></td>
            <td class="tight"><a class="name" href="${Links.with("/audit", "subject", entry.subject())}">${entry.subject()}</a></td>
            <td class="muted">${entry.details()}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @if(entries.size() == Console.AUDIT_PAGE)
    <nav class="pager"><a class="button" rel="next" href="${Links.with("/audit", "subject", page.subject(), "before", entries.get(entries.size() - 1).id())}">Older</a></nav>
  @endif
`)
