@import dev.tidings.registry.server.console.*
@param Frame frame
@param ServicesPage page
@template.layout(frame = frame, title = "Services", section = "Services", content = @`
  <div class="heading">
    <div>
      <h1>Services</h1>
      <p>What is deployed, as it reports itself. A quiet service counts until it is removed.</p>
    </div>
  </div>
  <form class="filters" role="search">
    <input type="search" name="q" value="${page.search().text()}" placeholder="Search services" aria-label="Search" autocomplete="off" data-live>
    @template.select("environment", page.environment(), page.environments())
  </form>
  <div id="results">
    <section class="card">
      @if(page.environments().isEmpty())
        <div class="empty"><h2>No service has reported yet</h2><p>Give a service the registry's address, and it appears here when it starts.</p><pre>tidings.registry.url=…</pre></div>
      @elseif(page.rows().total() == 0)
        <div class="empty"><h2>No service matches</h2><p>Try fewer words, or <a href="/services">show them all</a>.</p></div>
      @else
        <table>
          <thead><tr><th>Service</th><th>Environment</th><th>Status</th><th>Publishes</th><th>Subscribes to</th><th>Deprecated versions in use</th></tr></thead>
          <tbody>
          @for(var row : page.rows().items())
            <tr>
              <td><a class="name" href="${Links.service(row.service())}">${row.service()}</a></td>
              <td>${row.environment()}</td>
              <td class="tight">
                @template.presence(frame, row.instances() > 0, row.builds().get(0).lastSeen(), Frame.count(row.instances(), "instance"))
                @if(row.builds().size() > 1)<span class="badge changed">${row.builds().size()} builds</span>@endif
              </td>
              <td>${row.publishes() == 0 ? "–" : Frame.count(row.publishes(), "topic")}</td>
              <td>${row.subscribes() == 0 ? "–" : Frame.count(row.subscribes(), "pattern")}</td>
              <td>@for(var use : row.behind().entrySet())<a class="badge ${use.getValue().toString()}" title="${use.getValue().toString()}" href="${Links.version(use.getKey())}">${use.getKey().toString()}</a> @endfor</td>
            </tr>
          @endfor
          </tbody>
        </table>
      @endif
    </section>
    @template.pager(page.rows(), number -> Links.with("/services", "q", page.search().text(), "environment", page.environment(), "page", number))
  </div>
`)
