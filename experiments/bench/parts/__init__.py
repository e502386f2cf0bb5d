"""The benchmark's parts. Each module here is found by itself, and has:

- `measure(brief)`, which runs in a new process and returns anything that JSON can hold. With
  `brief` it does just enough to show that it works;
- `table(result)`, which returns the Markdown for docs/speed.md, where it goes between
  `<!-- NAME -->` and `<!-- end -->`;
- if it likes, `chart(result, path)`, which draws docs/speed-NAME.png.

A part imports what only measuring needs inside `measure`.
"""
