@import dev.tidings.contracts.compatibility.Verdict
@param String direction
@param dev.tidings.contracts.Version reader
@param dev.tidings.contracts.Version writer
@param dev.tidings.contracts.compatibility.Finding finding
<section class="card verdict" id="${direction}">
  <h2>
    Can ${reader.toString()} read what ${writer.toString()} writes?
    <span class="badge ${finding.isCompatible() ? "good" : finding.verdict() == Verdict.UNKNOWN ? "warn" : "bad"}">${finding.verdict().toString()}</span>
    <small>${direction}</small>
  </h2>
  <p>@if(finding.witness().isPresent())<code>${finding.path()}</code>: @endif${finding.reason()}</p>
  @if(finding.witness().isPresent())
    <h3>Witness: ${writer.toString()} may send this, and ${reader.toString()} refuses it</h3>
    <pre class="witness">${dev.tidings.registry.server.console.DiffPage.pretty(finding.witness().get())}</pre>
  @endif
  @if(!finding.remedy().isEmpty())<p class="muted">Way out: ${finding.remedy()}</p>@endif
</section>
