@import dev.tidings.registry.server.console.Links
@param java.util.Collection<String> services
@param int most = 2
@for(String service : services.stream().limit(most).toList())
  <a class="chip" href="${Links.service(service)}">${service}</a>
@else
  <span class="muted">–</span>
@endfor
@if(services.size() > most)
  <span class="muted more">+${services.size() - most}</span>
@endif
