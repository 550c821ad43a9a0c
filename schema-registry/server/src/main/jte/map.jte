@import dev.tidings.registry.State
@import dev.tidings.registry.server.console.*
@import dev.tidings.registry.server.map.*
@param Frame frame
@param MapPage page
!{var drawing = page.drawing();}
@template.layout(frame = frame, title = "Map", section = "Map", content = @`
  <div class="heading">
    <div>
      <h1>Map</h1>
      <p>Point at a box to follow its messages.</p>
    </div>
    <form class="filters">
      @for(var choice : page.choices()) @template.select(choice.name(), choice.value(), choice.options()) @endfor
      <noscript><button>Show</button></noscript>
    </form>
  </div>
  @if(drawing.omitted() > 0)
    <div class="notice"><strong>${Frame.count(drawing.omitted(), "more link")} would not be readable.</strong> Choose a channel or a service to see all of its own.</div>
  @endif
  <section class="card map">
    @if(drawing.boxes().isEmpty())
      <div class="empty"><h2>Nothing to draw</h2><p>Services appear here once they report to the registry.</p></div>
    @else
      <div class="lanes">
        <b>Publishers</b><span class="key deprecated">deprecated version</span><b>Topics</b><span class="key retired">retired version</span><b>Subscribers and groups</b>
      </div>
      <svg viewBox="0 0 ${Drawing.WIDTH} ${drawing.height()}" role="group" aria-label="Publishers, topics and groups">
        @for(var line : drawing.lines())
          <g class="line ${line.link().state().toString()}" data-from="${line.from().id()}" data-to="${line.to().id()}">
            <title>${line.from().node().name()} → ${line.to().node().name()} ${line.link().version()}</title>
            <path d="${line.path()}"></path>
            @if(line.link().state() != State.ACTIVE)
              <rect x="${line.labelX() - 19}" y="${line.labelY() - 8}" width="38" height="16" rx="8"></rect>
              <text x="${line.labelX()}" y="${line.labelY()}">${line.link().version()}</text>
            @endif
          </g>
        @endfor
        @for(var box : drawing.boxes())
          !{var node = box.node(); var isTopic = node.column() == Graph.Column.TOPIC;}
          <a class="box ${node.column().name().toLowerCase(java.util.Locale.ROOT)}${box.unfed() ? " unfed" : ""}" data-id="${box.id()}"
             href="${!isTopic ? Links.service(node.name()) : node.detail().isEmpty() ? null : Links.contract(node.detail())}">
            <title>${node.name()}${node.detail().isEmpty() ? "" : (isTopic ? ", contract " : ", group ") + node.detail()}</title>
            <rect x="${box.x()}" y="${box.y()}" width="${Drawing.BOX_WIDTH}" height="${Drawing.BOX_HEIGHT}" rx="${isTopic ? 14 : 6}"></rect>
            <text x="${box.x() + 12}" y="${box.y() + Drawing.BOX_HEIGHT / 2}">${box.title()}</text>
            <text class="note" x="${box.x() + Drawing.BOX_WIDTH - 10}" y="${box.y() + Drawing.BOX_HEIGHT / 2}">${box.note()}</text>
            @if(box.unfed())<text class="note" x="${box.x() - 8}" y="${box.y() + Drawing.BOX_HEIGHT / 2}">no publisher</text>@endif
          </a>
        @endfor
      </svg>
    @endif
  </section>
`)
