package markdown

import (
	"net/url"
	"strings"
	"testing"
)

type conversion struct{ name, html, want string }

func expectConversions(t *testing.T, whole bool, conversions []conversion) {
	t.Helper()
	page, _ := url.Parse("http://a.localhost/docs/page")
	for _, c := range conversions {
		got, err := FromHTML(strings.NewReader(c.html), page, Options{Whole: whole, Hide: strings.NewReplacer("wal|nut", "[secret]").Replace})
		if got != c.want || err != nil {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestBlocksAndInlineMarkup(t *testing.T) {
	expectConversions(t, false, []conversion{
		{"paragraphs", "<h2>A\n title</h2><h3> </h3><p>one\n  two<br>three</p>four", "## A title\n\none two\nthree\n\nfour"},
		{"text like a heading", "<p># one<br># two", "\\# one\n\\# two"},
		{"heading roles", `<p role=heading aria-level=4>A<p role=heading>B`, "#### A\n\n## B"},
		{"emphasis", "a<b> b </b><code>c</code><del>$9</del>$5<b> </b>", "a **b** `c` ~~$9~~ $5"},
		{"powers", "10<sup>-3</sup> 1<sup>st</sup>", "10^-3 1st"},
		{"embedded", `<img alt=Cat><img alt=""><iframe title=Map></iframe><button>Go</button>on`, "![Cat] [frame Map] Go on"},
		{"quote", "<blockquote><p>a<p>b</blockquote>", "> a\n> \n> b"},
		{"code", "<pre>a\n  b<br>c<div>d</div><span hidden>e</span></pre>", "```\na\n  b\nc\nd\n```"},
		{"code with a fence", "<pre>```</pre>", "``````\n```\n``````"},
		{"lists", "<ol start=9><li>a<ul><li>b</ul><li hidden>x<li>c</ol>", "9. a\n   - b\n10. c"},
		{"list beside its item", "<ul><li>a</li><ul><li>b</ul></ul>", "- a\n   - b"},
		{"hidden", `<body style="display:none">a<p hidden>b<p style="top:0; DISPLAY : none">c</p><script>d</script>`, "a"},
	})
}

func TestLinks(t *testing.T) {
	expectConversions(t, false, []conversion{
		{"relative", `<a href="b(1)">B</a>`, "[B](http://a.localhost/docs/b%281%29)"},
		{"declared base", `<base href="/v2/"><a href=b>B</a>`, "[B](http://a.localhost/v2/b)"},
		{"going nowhere", `<a href="#top">A</a> <a href="javascript:go()">B</a> <a>C</a>`, "A B C"},
		{"route in a fragment", `<a href="#/cart">Cart</a>`, "[Cart](http://a.localhost/docs/page#/cart)"},
		{"card", `<a href=/tea><h3>Tea</h3><p>Green</p></a>`, "### [Tea](http://a.localhost/tea)\n\nGreen"},
	})
}

func TestWhichPartIsRead(t *testing.T) {
	const page = "<h1>Title</h1><nav>Menu</nav>Promo<main>Body<aside>Note</aside></main><footer>Legal</footer>"
	expectConversions(t, true, []conversion{{"whole", page, "# Title\n\nMenu\n\nPromo\n\nBody\n\nNote\n\nLegal"}})
	expectConversions(t, false, []conversion{
		{"main, with the title", page, "# Title\n\nBody\n\nNote"},
		{"empty main", "<main></main>Body<p role=banner>Logo</p><footer>Legal</footer>", "Body"},
		{"article that is most of it", "Promo<article>The long story</article>", "The long story"},
		{"article that is not", "The long story<article>Promo</article>", "The long story\n\nPromo"},
		{"several articles", "<article>The long story</article><article>B</article>", "The long story\n\nB"},
		{"wall", "<main>Body</main><div data-agent-browser-blocking>Cookies?</div>", "> [blocking dialog]\n> \n> Cookies?\n\nBody"},
	})
}

func TestAnyNestingIsRead(t *testing.T) {
	for _, tag := range []string{"div", "section", "b"} {
		page := strings.Repeat("<"+tag+">", 2000) + "Deep" + strings.Repeat("</"+tag+">", 2000) + "<h2>After</h2>"
		text, err := FromHTML(strings.NewReader(page), &url.URL{}, Options{Hide: strings.Clone})
		if err != nil || !strings.Contains(text, "Deep") || !strings.HasSuffix(text, "\n## After") {
			t.Errorf("%s: %.100q, %v", tag, text, err)
		}
	}
}
