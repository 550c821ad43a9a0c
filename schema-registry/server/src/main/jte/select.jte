@param String name
@param String value
@param java.util.List<String> options
<select name="${name}" aria-label="${name}" data-submit>
  <option value="">All ${name}s</option>
  @for(String option : options)
    <option selected="${option.equals(value)}">${option}</option>
  @endfor
</select>
