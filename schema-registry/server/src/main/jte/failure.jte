@param dev.tidings.registry.server.console.Frame frame
@param dev.tidings.registry.server.api.Failure page
!{var title = page.status() == 404 ? "Not found" : page.status() == 409 ? "Refused" : page.status() == 403 ? "Not allowed" : "That did not work";}
@template.layout(frame = frame, title = title, content = @`
  <div class="heading">
    <div>
      <a class="back" href="/" data-back>Back</a>
      <h1>${title}</h1>
      <p>${page.message()}</p>
    </div>
  </div>
  @if(!page.problems().isEmpty())
    <section class="card">@template.problems(page.problems())</section>
  @endif
`)
