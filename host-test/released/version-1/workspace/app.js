document.title = 'one';
