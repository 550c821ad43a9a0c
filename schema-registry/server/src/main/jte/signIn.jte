@import dev.tidings.registry.server.console.*
@param Frame frame
@param SignInPage page
@template.layout(frame = frame, title = "Sign in", content = @`
  <form class="card stack narrow" method="post" action="/sign-in">
    <h1>Sign in</h1>
    <p class="muted">Whoever runs this registry can give you a token.</p>
    @if(page.refused())<div class="notice bad" role="alert">This registry does not know that token.</div>@endif
    <input type="hidden" name="next" value="${page.next()}">
    <label>Token<input type="password" name="token" required autofocus autocomplete="current-password"></label>
    <button class="primary">Sign in</button>
  </form>
`)
