@import dev.tidings.registry.State
@import dev.tidings.registry.server.console.Links
@param java.util.Optional<dev.tidings.contracts.ContractId> contract
@param dev.tidings.registry.server.console.ServicePage page
@if(contract.isEmpty())
  <span class="muted">untyped</span>
@else
  <a href="${Links.version(contract.get())}">${contract.get().name()} <span class="version">${contract.get().version().toString()}</span></a>
  @if(page.state(contract.get()) != State.ACTIVE) @template.state(page.state(contract.get())) @endif
@endif
