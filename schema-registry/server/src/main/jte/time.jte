@import dev.tidings.registry.server.console.Frame
@param Frame frame
@param java.time.Instant at
<time datetime="${at.toString()}" title="${Frame.exact(at)}">${frame.ago(at)}</time>
