@import dev.tidings.registry.server.console.*
@import dev.tidings.registry.server.services.Manifests
@param Frame frame
@param ServicePage page
@template.layout(frame = frame, title = page.service(), section = "Services", content = @`
  <div class="heading">
    <div>
      <a class="back" href="/services">Services</a>
      <h1>${page.service()}</h1>
    </div>
    <div class="filters">
      <a class="button" href="${Links.with("/map", "service", page.service())}">Show on the map</a>
      <a class="button" href="${Links.with("/api/asyncapi", "service", page.service())}" download="asyncapi.json">AsyncAPI</a>
    </div>
  </div>
  @for(var build : page.builds())
    !{var deployment = build.deployment(); var manifest = deployment.manifest();}
    <section class="card">
      <h2>
        ${deployment.environment()}
        @template.presence(frame, deployment.instances() > 0, deployment.lastSeen(), Frame.count(deployment.instances(), "instance"))
        @if(frame.mayWrite())
          <form method="post" action="/service/remove" data-confirm="Remove ${page.service()} from ${deployment.environment()}? Changes will no longer be checked against it.">
            <input type="hidden" name="name" value="${page.service()}">
            <input type="hidden" name="environment" value="${deployment.environment()}">
            <button class="danger">Remove</button>
          </form>
        @endif
      </h2>
      @if(!build.problems().isEmpty()) @template.problems(build.problems()) @endif
      <table>
        <thead><tr><th>Use</th><th>Topic</th><th>Contract</th><th>Group</th><th>Handler</th></tr></thead>
        <tbody>
        @for(var sent : manifest.publishes())
          <tr><td>publishes</td><td><code>${sent.topic()}</code></td><td>@template.use(Manifests.id(sent), page)</td><td></td><td></td></tr>
        @endfor
        @for(var handler : manifest.subscribes())
          <tr>
            <td>subscribes</td>
            <td><code>${handler.topic()}</code>@if(handler.where() != null)<p>where <code>${handler.where()}</code></p>@endif</td>
            <td>@template.use(Manifests.id(handler), page)</td>
            <td>${handler.group() == null ? "(broadcast)" : handler.group()}@if(handler.ordered()) <span class="badge">ordered</span>@endif</td>
            <td class="muted">${handler.handler()}</td>
          </tr>
        @endfor
        @for(var step : manifest.upcasts())
          <tr>
            <td>upcasts</td><td></td>
            <td><a href="${Links.contract(step.contract())}">${step.contract()} <span class="version">${step.from()}</span> → <span class="version">${step.to()}</span></a></td>
            <td></td><td></td>
          </tr>
        @endfor
        </tbody>
      </table>
    </section>
  @endfor
`)
