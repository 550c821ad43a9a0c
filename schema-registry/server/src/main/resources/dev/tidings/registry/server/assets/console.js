// Conveniences only: every page works without this file.

document.querySelectorAll('[data-submit]').forEach(input => input.addEventListener('change', () => input.form.submit()));

document.querySelectorAll('[data-confirm]').forEach(form => form.addEventListener('submit', event => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
}));

document.querySelector('[data-back]')?.addEventListener('click', event => {
  if (document.referrer) {
    event.preventDefault();
    history.back();
  }
});

// Searches as the user types, by taking the results from the page that the form would lead to.
const search = document.querySelector('[data-live]');
let pause;
search?.addEventListener('input', () => {
  clearTimeout(pause);
  pause = setTimeout(async () => {
    const typed = search.value;
    const address = '?' + new URLSearchParams(new FormData(search.form));
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), 'text/html');
    const results = page.getElementById('results');
    if (!results) {
      search.form.submit();
    } else if (typed === search.value) {
      document.getElementById('results').replaceWith(results);
      history.replaceState(null, '', address);
    }
  }, 120);
});

// Lights all that lies upstream and downstream of a box on the map.
const map = document.querySelector('.map svg');
if (map) {
  const lines = [...map.querySelectorAll('.line')];
  const follow = (id, near, far) => {
    map.querySelector(`[data-id="${id}"]`).classList.add('lit');
    for (const line of lines.filter(each => each.dataset[near] === id)) {
      line.classList.add('lit');
      follow(line.dataset[far], near, far);
    }
  };
  const light = box => {
    map.querySelectorAll('.lit').forEach(each => each.classList.remove('lit'));
    map.classList.toggle('following', Boolean(box));
    if (box) {
      follow(box.dataset.id, 'from', 'to');
      follow(box.dataset.id, 'to', 'from');
    }
  };
  ['mouseover', 'focusin'].forEach(type => document.addEventListener(type, event => light(event.target.closest('.box'))));
}
