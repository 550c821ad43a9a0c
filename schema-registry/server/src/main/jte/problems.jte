@param java.util.List<dev.tidings.registry.Problem> problems
<ul class="problems">
  @for(var problem : problems)
    !{var lines = problem.message().split("\n", 2);}
    <li>
      <span class="badge ${problem.blocking() ? "bad" : "warn"}">${problem.blocking() ? "error" : "warning"}</span>
      <div>${lines[0]}@if(lines.length > 1)<pre>${lines[1].stripIndent()}</pre>@endif</div>
    </li>
  @endfor
</ul>
