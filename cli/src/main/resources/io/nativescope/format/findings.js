// The buttons of the findings, and links into what is folded.
document.addEventListener('click', async event => {
  const button = event.target;
  if (button.matches('.show')) {
    const search = document.querySelector(`.flames[data-unit=${button.dataset.unit}] input`);
    search.value = button.value;
    search.dispatchEvent(new Event('input'));
    search.focus({preventScroll: true});
    search.closest('figure').scrollIntoView();
  } else if (button.matches('.copy')) {
    const text = button.closest('article').querySelector('.as-text');
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = 'Copied';
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      text.hidden = false;
      getSelection().selectAllChildren(text);
      button.textContent = 'Selected below';
    }
  }
});

const unfoldLinked = () => {
  const linked = document.getElementById(location.hash.slice(1));
  linked?.closest('details')?.setAttribute('open', '');
  linked?.scrollIntoView();
};
addEventListener('hashchange', unfoldLinked);
unfoldLinked();
