@import dev.tidings.registry.*
@import dev.tidings.registry.server.console.*
@param ContractPage page
!{var version = page.version(); var base = Links.version(version.id()); var now = version.deprecation();}
<section class="card" id="lifecycle">
  <h2>Lifecycle</h2>
  <div class="actions">
    @if(version.state() != State.RETIRED)
      <details>
        <summary class="button">${now == null ? "Deprecate" : "Edit"}…</summary>
        <form method="post" action="${base}/deprecate" class="stack">
          <label>Reason<textarea name="reason" required maxlength="2000" rows="3">${now == null ? "" : now.reason()}</textarea></label>
          <label>Successor<input name="successor" list="successors" placeholder="name:version" value="${now == null ? "" : java.util.Objects.toString(now.successor(), "")}"></label>
          <datalist id="successors">
            @for(ContractVersion each : page.versions())
              @if(each.state() == State.ACTIVE && !each.equals(version))<option value="${each.id().toString()}"></option>@endif
            @endfor
          </datalist>
          <label>Sunset<input type="date" name="sunset" value="${now == null ? "" : java.util.Objects.toString(now.sunset(), "")}"></label>
          <button class="primary">Deprecate ${version.id().version().toString()}</button>
        </form>
      </details>
    @endif
    @if(version.state() == State.DEPRECATED)
      <form method="post" action="${base}/retire"><button class="danger">Retire</button></form>
    @endif
    @if(version.state() != State.ACTIVE)
      <form method="post" action="${base}/undeprecate"><button>Make active</button></form>
    @endif
  </div>
</section>
