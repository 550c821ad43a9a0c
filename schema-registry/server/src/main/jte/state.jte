@param dev.tidings.registry.State state
<span class="badge ${state.toString()}">${state.toString()}</span>
