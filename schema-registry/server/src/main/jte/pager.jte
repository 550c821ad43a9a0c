@param dev.tidings.registry.server.console.Paged<?> rows
@param java.util.function.IntFunction<String> link
@if(rows.pages() > 1)
  <nav class="pager">
    <span>Page ${rows.number()} of ${rows.pages()}</span>
    @if(rows.number() > 1)<a class="button" rel="prev" href="${link.apply(rows.number() - 1)}">Previous</a>@endif
    @if(rows.number() < rows.pages())<a class="button" rel="next" href="${link.apply(rows.number() + 1)}">Next</a>@endif
  </nav>
@endif
