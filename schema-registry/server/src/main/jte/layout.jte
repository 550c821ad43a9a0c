@import dev.tidings.registry.server.console.Frame
@import java.util.List
@param Frame frame
@param String title
@param String section = ""
@param gg.jte.Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Tidings</title>
  <link rel="icon" href="/assets/logo.svg">
  <link rel="stylesheet" href="/assets/console.css">
  <script src="/assets/console.js" defer></script>
</head>
<body>
<header class="top">
  <div class="bar">
    <a class="brand" href="/"><img src="/assets/logo.svg" alt="" width="26" height="26">Tidings <span>registry</span></a>
    @if(frame.caller() != null)
      <nav>
        @for(var item : List.of(List.of("Contracts", "/"), List.of("Services", "/services"), List.of("Map", "/map"), List.of("Audit log", "/audit")))
          <a href="${item.get(1)}" aria-current="${item.get(0).equals(section) ? "page" : null}">${item.get(0)}</a>
        @endfor
      </nav>
      <div class="tools">
        <a href="/api/asyncapi" download="asyncapi.json">AsyncAPI</a>
        <a href="/api/openapi.yaml" download>OpenAPI</a>
        @if(frame.caller().signedIn())
          <form method="post" action="/sign-out">
            <span>${frame.caller().name()} · ${frame.caller().role().toString()}</span>
            <button>Sign out</button>
          </form>
        @endif
      </div>
    @endif
  </div>
</header>
<main>${content}</main>
</body>
</html>
