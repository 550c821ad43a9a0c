@import dev.tidings.registry.*
@import dev.tidings.registry.server.console.*
@param Frame frame
@param ContractPage page
!{var version = page.version(); var id = version.id(); var settings = page.contract().settings(); var deprecation = version.deprecation();}
@template.layout(frame = frame, title = id.toString(), section = "Contracts", content = @`
  <div class="heading">
    <div>
      <a class="back" href="/">Contracts</a>
      <h1>${id.name()} <span class="version">${id.version().toString()}</span> @template.state(version.state())</h1>
      <p>${page.description()}</p>
    </div>
    @if(page.neighbour().isPresent())
      <a class="button" href="${Links.diff(page.neighbour().get(), id)}">Compare with ${page.neighbour().get().version().toString()}</a>
    @endif
  </div>
  @if(deprecation != null)
    <div class="notice ${version.state().toString()}">
      <strong>This version is ${version.state().toString()}.</strong> <span class="reason">${deprecation.reason()}</span>
      <div>
        @if(deprecation.successor() != null)<span>Successor: <a href="${Links.version(deprecation.successor())}">${deprecation.successor().toString()}</a></span>@endif
        @if(deprecation.sunset() != null)<span>Sunset: ${deprecation.sunset().toString()}</span>@endif
        <span>${Frame.count(page.dependants(id).size(), "service")} still on it</span>
      </div>
    </div>
  @endif
  <div class="columns">
    <div>
      @template.fields(page.fields())
      <section class="card" id="users">
        <h2>Who uses it <small>all versions</small></h2>
        @if(page.uses().isEmpty())
          <p class="muted">No service has reported that it uses this contract.</p>
        @else
          <table>
            <thead><tr><th>Service</th><th>Use</th><th>Topic</th><th>Status</th></tr></thead>
            <tbody>
            @for(Usage use : page.uses())
              <tr>
                <td><a class="name" href="${Links.service(use.service())}">${use.service()}</a> <span class="muted">${use.environment()}</span></td>
                <td class="tight">
                  ${use.kind().toString()}
                  <a class="version ${page.contract().find(use.contract().version()).map(each -> each.state().toString()).orElse("")}" href="${Links.version(use.contract())}">${use.contract().version().toString()}</a>
                </td>
                <td>
                  <code>${use.topic()}</code>
                  @if(use.group() != null)<span class="muted">→ ${use.group()}</span>@endif
                  @if(use.where() != null)<p>where <code>${use.where()}</code></p>@endif
                </td>
                <td class="tight">@template.presence(frame = frame, running = use.running(), lastSeen = use.lastSeen())</td>
              </tr>
            @endfor
            </tbody>
          </table>
        @endif
      </section>
      <section class="card">
        <h2>Schema</h2>
        @for(var file : page.files().entrySet())
          <details class="file"><summary><code>${file.getKey()}</code></summary><pre>${file.getValue()}</pre></details>
        @endfor
      </section>
    </div>
    <aside>
      <section class="card" id="versions">
        <h2>Versions</h2>
        <nav class="versions">
          @for(ContractVersion each : page.versions())
            <a href="${Links.version(each.id())}" aria-current="${each.equals(version) ? "page" : null}">
              <b>${each.id().version().toString()}</b>
              @template.state(each.state())
              <span class="muted">${Frame.count(page.dependants(each.id()).size(), "service")}</span>
            </a>
          @endfor
        </nav>
      </section>
      <section class="card">
        <h2>About</h2>
        <dl class="facts">
          <dt>Compatibility</dt><dd>${settings.mode().name().toLowerCase(java.util.Locale.ROOT)}</dd>
          @if(settings.versionField().isPresent())<dt>Version field</dt><dd><code>${settings.versionField().get()}</code></dd>@endif
          @if(!settings.aliases().isEmpty())<dt>Aliases</dt><dd>${String.join(", ", settings.aliases())}</dd>@endif
          <dt>Registered</dt><dd>@template.time(frame, version.registeredAt()) by ${version.registeredBy()}</dd>
          @if(version.override() != null)<dt>Override</dt><dd>${version.override()}</dd>@endif
          <dt>Fingerprint</dt><dd><code title="${version.fingerprint()}">${version.fingerprint().substring(0, 12)}</code></dd>
        </dl>
      </section>
      @if(frame.mayWrite())
        @template.lifecycle(page)
      @endif
      <section class="card">
        <h2>History <a href="${Links.with("/audit", "subject", id.name())}">All</a></h2>
        <ul class="history">
          @for(AuditEntry entry : page.history())
            <li><span>${entry.action()} <b>${entry.subject().substring(entry.subject().indexOf(':') + 1)}</b></span> @template.time(frame, entry.at())</li>
          @endfor
        </ul>
      </section>
    </aside>
  </div>
`)
