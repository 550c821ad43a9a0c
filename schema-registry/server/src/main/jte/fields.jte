@import dev.tidings.registry.server.console.Field
@param java.util.List<Field> fields
<section class="card" id="fields">
  <h2>Fields</h2>
  <table class="fields">
    <thead><tr><th>Field</th><th>Type</th><th>Description</th></tr></thead>
    <tbody>
    @for(Field field : fields)
      <tr>
        <td class="tight" title="${String.join(".", field.path())}">@for(int i = 1; i < field.path().size(); i++)<i></i>@endfor<code>${field.name()}</code>@if(field.required()) <span class="required">required</span>@endif</td>
        <td class="type">${field.type()}</td>
        <td>
          ${field.description()}
          @if(!field.values().isEmpty() || !field.rules().isEmpty())
            <div class="rules">
              @for(String value : field.values())<code class="value">${value}</code> @endfor
              @for(String rule : field.rules())<code>${rule}</code> @endfor
            </div>
          @endif
        </td>
      </tr>
    @endfor
    </tbody>
  </table>
  @if(fields.size() == Field.MOST)<p class="muted">Only the first ${Field.MOST} fields are shown.</p>@endif
</section>
