@import dev.tidings.registry.State
@import dev.tidings.registry.server.console.*
@param Frame frame
@param CataloguePage page
@template.layout(frame = frame, title = "Contracts", section = "Contracts", content = @`
  <div class="heading">
    <div>
      <h1>Contracts</h1>
      <p>Every message that your services exchange, and who depends on it.</p>
    </div>
    <dl class="figures">
      <div><dt>contract${page.contracts() == 1 ? "" : "s"}</dt><dd>${page.contracts()}</dd></div>
      <div><dt>version${page.versions() == 1 ? "" : "s"}</dt><dd>${page.versions()}</dd></div>
      <div><dt>service${page.services() == 1 ? "" : "s"}</dt><dd>${page.services()}</dd></div>
      <div class="${page.behind() > 0 ? "attention" : null}"><dt>on deprecated versions</dt><dd title="Services that use a deprecated or retired version">${page.behind()}</dd></div>
    </dl>
  </div>
  <form class="filters" role="search">
    <input type="search" name="q" value="${page.search().text()}" placeholder="Search names, descriptions, fields, topics and services" aria-label="Search" autocomplete="off" data-live>
    <div class="segments">
      <label><input type="radio" name="show" value="" checked="${!CataloguePage.FILTERS.contains(page.filter())}" data-submit>all</label>
      @for(String filter : CataloguePage.FILTERS)
        <label><input type="radio" name="show" value="${filter}" checked="${filter.equals(page.filter())}" data-submit>${filter}</label>
      @endfor
    </div>
  </form>
  <div id="results">
    <section class="card">
      @if(page.contracts() == 0)
        <div class="empty"><h2>No contracts yet</h2><p>Register a folder of schemas, and they appear here.</p><pre>tidings register src/main/resources/contracts</pre></div>
      @elseif(page.rows().total() == 0)
        <div class="empty"><h2>No contract matches</h2><p>Try fewer words, or <a href="/">show them all</a>.</p></div>
      @else
        <table>
          <thead><tr><th>Contract</th><th>Latest</th><th>Versions</th><th>Published by</th><th>Read by</th></tr></thead>
          <tbody>
          @for(var row : page.rows().items())
            !{var latest = row.contract().latest();}
            <tr>
              <td class="lead"><a class="name" href="${Links.contract(row.contract().name())}">${row.contract().name()}</a><p>${latest.description()}</p></td>
              <td><span class="version">${latest.id().version().toString()}</span></td>
              <td class="tight">
                @for(State state : State.values())
                  @if(row.count(state) > 0)<span class="badge ${state.toString()}">${row.count(state)} ${state.toString()}</span>@endif
                @endfor
              </td>
              <td>@template.names(services = row.publishers(), most = 1)</td>
              <td>@template.names(services = row.subscribers())</td>
            </tr>
          @endfor
          </tbody>
        </table>
      @endif
    </section>
    @template.pager(page.rows(), number -> Links.with("/", "q", page.search().text(), "show", page.filter(), "page", number))
  </div>
`)
