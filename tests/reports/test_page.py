from cuedrop.reports.figures import drawing, figure_bytes, picture

AWKWARD = r'$\frac$ <b> "日本"'


def titled(title):
    with drawing(2, 1) as figure:
        figure.subplots().set_title(title)
    return figure


def test_a_name_is_text_in_a_figure_and_in_its_description():
    image = picture(lambda _: titled(AWKWARD), AWKWARD)
    assert image.count('"data:image/svg+xml;base64,') == 2
    assert image.endswith(r'alt="$\frac$ &lt;b&gt; &#34;日本&#34;"></picture>')


def test_the_same_figure_gives_the_same_file():
    assert figure_bytes(titled("a"), "svg") == figure_bytes(titled("a"), "svg")
    assert figure_bytes(titled("a"), "png").startswith(b"\x89PNG")
