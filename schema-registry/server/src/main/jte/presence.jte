@param dev.tidings.registry.server.console.Frame frame
@param boolean running
@param java.time.Instant lastSeen
@param String label = "running"
@if(running)
  <span class="presence running">${label}</span>
@else
  <span class="presence">last seen @template.time(frame, lastSeen)</span>
@endif
