package settle

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/allowlist"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
)

const (
	ms    = time.Millisecond
	home  = "https://shop.test"
	other = "https://other.test"
	never = time.Hour
)

// tab plays a page to a tracker, on the simulated clock.
type tab struct {
	*Tracker
	sentCount atomic.Int64

	lock     sync.Mutex
	shows    inpage.Activity
	timers   map[*time.Duration]time.Time
	bodies   map[string]string
	requests int
	ended    bool
}

func (p *tab) Report(context.Context, inpage.Question) (inpage.Activity, error) {
	synctest.Wait() // timers that are due at this very instant run first, as they do in a page
	p.lock.Lock()
	defer p.lock.Unlock()
	said := p.shows
	said.QuietFor = 1000
	for delay, set := range p.timers {
		said.Work = append(said.Work, inpage.Work{IsTimer: true, Delay: inpage.Milliseconds(*delay), Age: inpage.Milliseconds(time.Since(set))})
	}
	return said, nil
}

func (p *tab) ResponseBody(_ context.Context, id string) ([]byte, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	return []byte(p.bodies[id]), nil
}

// after is a timer of the page's own, and timer one that input has set.
func (p *tab) after(delay time.Duration, then func()) {
	time.AfterFunc(delay, func() {
		p.lock.Lock()
		ended := p.ended
		p.lock.Unlock()
		if !ended && then != nil {
			then()
		}
	})
}

func (p *tab) timer(delay time.Duration, then func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.timers[&delay] = time.Now()
	p.after(delay, func() {
		if then != nil {
			then()
		}
		p.lock.Lock()
		defer p.lock.Unlock()
		delete(p.timers, &delay)
	})
}

// job is work in slices: a timer with no delay that stays due until it is over.
func (p *tab) job(takes time.Duration, then func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	delay := new(time.Duration)
	p.timers[delay] = time.Now()
	p.after(takes, func() {
		then()
		p.lock.Lock()
		defer p.lock.Unlock()
		delete(p.timers, delay)
	})
}

func (p *tab) every(period time.Duration, do func()) {
	p.after(period, func() { do(); p.every(period, do) })
}

// exchange is a request and its answer. It is a POST by fetch to /save, answered at once with 200, unless it says otherwise.
type exchange struct {
	method, url, kind, body string
	headers                 map[string]string
	from                    string
	takes                   time.Duration
	status                  int
	failure, answer, to     string
	then                    func()
}

func (p *tab) send(e exchange) {
	or := func(given, usual string) string { return map[bool]string{true: usual, false: given}[given == ""] }
	p.lock.Lock()
	p.requests++
	id := fmt.Sprint(p.requests)
	p.bodies[id] = e.answer
	p.lock.Unlock()
	sent := drivers.Request{ID: id, Method: or(e.method, "POST"), URL: or(e.url, home+"/save"), ResourceType: or(e.kind, "Fetch"),
		Body: e.body, Headers: e.headers, Initiator: []drivers.CallSite{{Function: e.from}}}
	p.Observe(sent, home)
	p.after(e.takes+ms, func() {
		if e.to != "" {
			p.Observe(drivers.Response{ID: id, Status: 302}, home)
			p.Observe(drivers.Request{ID: id, Method: "GET", URL: e.to, ResourceType: sent.ResourceType}, home)
		}
		if e.failure == "" {
			p.Observe(drivers.Response{ID: id, Status: max(e.status, 200), MIMEType: "application/json"}, home)
		}
		if p.Observe(drivers.RequestDone{ID: id, Failure: e.failure}, home); e.then != nil {
			e.then()
		}
	})
}

func (p *tab) sends(e exchange) func() { return func() { p.send(e) } }

func (p *tab) show(activity inpage.Activity) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.shows = activity
}

func (p *tab) load() {
	for _, phase := range []drivers.Phase{drivers.Committed, drivers.Loaded} {
		p.Observe(drivers.Navigation{Phase: phase, Main: true}, home)
	}
}

func (p *tab) act(input Input, do func()) {
	before, _ := p.Report(context.Background(), inpage.Question{})
	p.Begin(input, &before)
	do()
	p.End()
}

func play(t *testing.T, name string, test func(*testing.T, *tab)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			p := &tab{timers: map[*time.Duration]time.Time{}, bodies: map[string]string{}}
			p.Tracker = NewTracker(&p.sentCount)
			test(t, p)
			p.lock.Lock()
			defer p.lock.Unlock()
			p.ended = true
		})
	})
}

// outcome spells a verdict as its code, with "maybe" if the site may have saved it.
func outcome(v Verdict) string {
	switch failure := v.Failure(); {
	case failure == nil:
		return "done"
	case v.MayHaveSaved:
		return string(failure.Code) + " maybe"
	default:
		return string(failure.Code)
	}
}

func TestHowLongEachMomentWaits(t *testing.T) {
	edit := func(p *tab) { p.show(inpage.Activity{Edits: true}) }
	read := exchange{method: "GET", url: home + "/rows", takes: 2 * time.Second}
	for name, c := range map[string]struct {
		// page is what the input sets off or, with loads, what a new page does by itself.
		page  func(*tab)
		loads bool
		at    Moment
		want  time.Duration
	}{
		"an idle page":                 {func(*tab) {}, false, BeforeLeaving, 0},
		"a write":                      {func(p *tab) { p.send(exchange{takes: 4000 * ms}) }, false, AfterInput, 4000*ms + AfterWrite},
		"a write that hangs":           {func(p *tab) { p.send(exchange{takes: never}) }, false, AfterInput, Longest},
		"a tracker that hangs":         {func(p *tab) { p.send(exchange{url: other, kind: "Ping", takes: never}) }, false, BeforeLeaving, 0},
		"a read, within its step":      {func(p *tab) { p.send(read) }, false, AfterInput, OwnRead},
		"a read, before the next step": {func(p *tab) { p.send(read) }, false, BeforeStep, read.takes + AfterRead},
		"a read, before a wait":        {func(p *tab) { p.send(read) }, false, BeforeWaiting, 0},
		"a write behind a token": {func(p *tab) { p.send(exchange{method: "GET", takes: time.Second, then: p.sends(exchange{})}) },
			false, BeforeLeaving, time.Second + AfterWrite},
		"a prompt timer":             {func(p *tab) { p.timer(400*ms, nil) }, false, AfterInput, 400*ms + AfterRead},
		"a prompt timer, in typing":  {func(p *tab) { p.timer(400*ms, nil) }, false, AfterTyping, 0},
		"a delayed one, in its step": {func(p *tab) { p.timer(900*ms, nil) }, false, AfterInput, 0},
		"a delayed one, at the end":  {func(p *tab) { p.timer(900*ms, nil) }, false, EndOfCall, 900*ms + AfterRead},
		"a toast's, at the end":      {func(p *tab) { p.timer(2*time.Second, nil) }, false, EndOfCall, 0},
		"a toast's, before leaving":  {func(p *tab) { p.timer(2*time.Second, nil) }, false, BeforeLeaving, 2*time.Second + AfterRead},
		"a long timer":               {func(p *tab) { p.timer(4*time.Second, nil) }, false, BeforeLeaving, 0},
		"a debounce, before a click": {func(p *tab) { edit(p); p.timer(Debounce, p.sends(exchange{})) },
			false, BeforeStep, Debounce + AfterWrite},
		"a debounce, before typing": {func(p *tab) { edit(p); p.timer(Debounce, nil) }, false, BeforeTyping, 0},
		"timers beside a write":     {func(p *tab) { p.timer(Debounce, nil); p.send(exchange{}) }, false, BeforeLeaving, AfterWrite},
		"timers that never end": {func(p *tab) { p.every(100*ms, func() { p.timer(200*ms, nil) }); p.timer(200*ms, nil) },
			false, AfterInput, 900 * ms},
		"a box that stays":          {func(p *tab) { p.show(inpage.Activity{Box: "Terms"}) }, false, AfterInput, ControlUpdate},
		"a page that has loaded":    {func(*tab) {}, true, BeforeStep, 0},
		"a page's data":             {func(p *tab) { p.send(read) }, true, BeforeStep, read.takes + AfterRead},
		"a page's data, at the end": {func(p *tab) { p.send(read) }, true, EndOfCall, 0},
		"a page's pictures":         {func(p *tab) { p.send(exchange{method: "GET", kind: "Image", takes: never}) }, true, BeforeStep, 0},
		"a page's long poll":        {func(p *tab) { p.send(exchange{method: "GET", takes: never}) }, true, BeforeStep, Loading},
		"a script, and then its data": {
			func(p *tab) { p.send(exchange{method: "GET", kind: "Script", takes: time.Second, then: p.sends(read)}) },
			true, BeforeTyping, time.Second + read.takes + AfterRead},
	} {
		play(t, name, func(t *testing.T, p *tab) {
			if c.loads {
				p.Observe(drivers.Navigation{Phase: drivers.Committed, Main: true}, home)
				c.page(p)
				p.Observe(drivers.Navigation{Phase: drivers.Loaded, Main: true}, home)
			} else {
				p.act(Input{IsClick: true}, func() { c.page(p) })
			}
			began := time.Now()
			p.Await(t.Context(), p, c.at)
			if took := time.Since(began); took < c.want || took > c.want+AskEvery+CheckEvery || c.want == 0 && took > 0 {
				t.Errorf("it took %v, want %v", took, c.want)
			}
		})
	}
}

// answers is a page that gives each of its answers once, and then has nothing to say.
type answers struct {
	Page
	left []inpage.Activity
}

func (p *answers) Report(context.Context, inpage.Question) (said inpage.Activity, _ error) {
	if len(p.left) > 0 {
		said, p.left = p.left[0], p.left[1:]
	}
	return said, nil
}

// This runs on the real clock, as on the simulated one no time passes between an answer and its reading.
func TestATimerIsOverOnlyWhenThePageSaysSo(t *testing.T) {
	nearlyDue := inpage.Activity{Work: []inpage.Work{{IsTimer: true, Delay: 700, Age: 699.999999}}}
	tracker, page := NewTracker(new(atomic.Int64)), &answers{left: []inpage.Activity{nearlyDue, nearlyDue, nearlyDue, {}}}
	tracker.Begin(Input{IsClick: true}, nil)
	tracker.End()

	if tracker.Await(t.Context(), page, AfterInput); !tracker.HasTimers() {
		t.Error("the timer was taken to have run, although the page had not said so")
	}
	if tracker.Await(t.Context(), page, BeforeLeaving); len(page.left) > 0 {
		t.Errorf("the wait ended %d answers before the timer had run", len(page.left))
	}
}

func TestALongPollCostsOnlyTheFirstPageItsWait(t *testing.T) {
	play(t, "twice", func(t *testing.T, p *tab) {
		for _, want := range []time.Duration{Loading, 0} {
			p.Observe(drivers.Navigation{Phase: drivers.Committed, Main: true}, home)
			p.send(exchange{method: "GET", takes: never})
			began := time.Now()
			if p.Await(t.Context(), p, BeforeStep); time.Since(began) != want {
				t.Errorf("it took %v, want %v", time.Since(began), want)
			}
		}
	})
}

func TestTheVerdictOnWrites(t *testing.T) {
	const mutation, errors = `{"query": "mutation Save { save }"}`, `{"errors": [{"message": "No"}]}`
	refused, abroad := exchange{status: 500}, func(e exchange) exchange { e.url, e.status = other+"/save", 500; return e }
	dropped := exchange{failure: "net::ERR_ABORTED"}
	one := func(e exchange) func(*tab) { return func(p *tab) { p.send(e) } }
	again := func(first, second exchange) func(*tab) {
		return func(p *tab) {
			first.then = func() { p.timer(2*time.Second, p.sends(second)) }
			p.send(first)
		}
	}
	for name, c := range map[string]struct {
		page func(*tab)
		want string
	}{
		"accepted":                    {one(exchange{}), "done"},
		"declined":                    {one(exchange{status: 422}), "request_failed"},
		"a server error":              {one(refused), "request_failed maybe"},
		"a broken connection":         {one(exchange{failure: "net::ERR_CONNECTION_RESET"}), "request_failed maybe"},
		"never answered":              {one(exchange{takes: never}), "request_failed maybe"},
		"given up by the page":        {one(dropped), "request_failed maybe"},
		"given up, and sent again":    {again(dropped, exchange{}), "done"},
		"given up beside a save":      {func(p *tab) { p.send(dropped); p.send(exchange{url: home + "/other"}) }, "done"},
		"given up with a link":        {func(p *tab) { p.FollowsLink(); p.send(dropped) }, "done"},
		"repeated with a new version": {again(exchange{body: `{"version":1}`, status: 409}, exchange{body: `{"version":2}`}), "done"},
		"a read":                      {one(exchange{method: "GET", status: 500}), "done"},
		"a beacon":                    {one(exchange{kind: "Ping", url: home + "/analytics/collect", status: 404}), "request_failed"},
		"a subdomain":                 {one(exchange{url: "https://api.shop.test/", status: 403}), "request_failed"},
		"one of two declined": {func(p *tab) { p.send(exchange{body: "1"}); p.send(exchange{body: "2", status: 409}) },
			"request_failed maybe"},
		"a mutation": {one(exchange{body: mutation, answer: errors}), "request_failed"},
		"a mutation with data": {one(exchange{body: mutation, answer: `{"data": {}, "errors": [{"message": "No"}]}`}),
			"request_failed maybe"},
		"a mutation with no errors": {one(exchange{body: mutation, answer: `{"data": {}, "errors": []}`}), "done"},
		"a query":                   {one(exchange{body: `{"query": "{ mutation }"}`, answer: errors}), "done"},
		"a list of errors as data":  {one(exchange{body: `{"query": "tea"}`, answer: errors}), "done"},
		"JSON-RPC": {one(exchange{body: `[{"jsonrpc": "2.0"}]`, answer: `[{"error": {"message": "No"}}]`}),
			"request_failed maybe"},
		"JSON-RPC with a null error": {one(exchange{body: `{"jsonrpc": "2.0"}`, answer: `{"result": 1, "error": null}`}), "done"},
		"ok is false":                {one(exchange{answer: `{"ok": false}`}), "request_failed maybe"},
		"success is false":           {one(exchange{answer: `{"Success": false, "errors": {"name": "taken"}}`}), "request_failed maybe"},
		"success is true":            {one(exchange{answer: `{"success": true, "ok": 0}`}), "done"},
		"a record that is not ok":    {one(exchange{answer: `{"data": {"ok": false}}`}), "done"},
		"a list of such records":     {one(exchange{answer: `[{"success": false}]`}), "done"},
		"led to a sign-in form":      {one(exchange{to: home + "/anmelden", answer: "<input type=password>"}), "request_failed"},
		"led to a sign-in address":   {one(exchange{to: home + "/users/sign_in?next=/"}), "request_failed"},
		"signing out":                {one(exchange{url: home + "/logout", to: home + "/login"}), "done"},
		"led to a page that is gone": {one(exchange{to: home + "/items/7", status: 404}), "done"},
		"repeated with a new token":  {again(exchange{body: "a=1&_csrf=old", status: 403}, exchange{body: "a=1&_csrf=new"}), "done"},
		"repeated in vain":           {again(refused, refused), "request_failed maybe"},
		"followed by another record": {again(exchange{body: "id=1", status: 500}, exchange{body: "id=2"}), "request_failed maybe"},
		"a tracker":                  {one(abroad(exchange{})), "done"},
		"a tracker with a cookie":    {one(abroad(exchange{kind: "Ping", headers: map[string]string{"Cookie": "a=1"}})), "done"},
		"a tracker with the address": {one(abroad(exchange{body: `{"page": "` + home + `"}`})), "done"},
		"an API with a cookie":       {one(abroad(exchange{headers: map[string]string{"cookie": "a=1"}})), "request_failed maybe"},
		"an API with a key":          {one(abroad(exchange{headers: map[string]string{"X-Api-Key": "1"}})), "request_failed maybe"},
		"an API with the text":       {one(abroad(exchange{body: "name=Zo%C3%AB+Stone"})), "request_failed maybe"},
		"a host of the flow":         {one(exchange{url: "https://declared.test/", status: 400}), "request_failed"},
	} {
		play(t, name, func(t *testing.T, p *tab) {
			p.act(Input{Typed: []string{"Zoë Stone", "shop", "other"}, Sites: allowlist.List{"declared.test"}}, func() { c.page(p) })
			p.Await(t.Context(), p, AfterInput)
			verdict := p.TakeVerdict(VerdictOptions{})
			if got := outcome(verdict); got != c.want {
				t.Errorf("got %s, want %s: %+v", got, c.want, verdict)
			}
			if wasSent := p.sentCount.Load() > 0; c.want != "done" && wasSent != strings.HasSuffix(c.want, "maybe") {
				t.Errorf("the session's count says %t", wasSent)
			}
			if got := outcome(p.TakeVerdict(VerdictOptions{})); got != "done" {
				t.Errorf("it was told again, as %s", got)
			}
		})
	}
}

func TestAPollIsToldFromAnActionsWrite(t *testing.T) {
	for name, c := range map[string]struct {
		poll, own exchange
		period    time.Duration
		want      string
	}{
		"an autosave that worked":        {exchange{}, exchange{status: 500}, 300 * ms, "request_failed maybe"},
		"one that other code sends":      {exchange{status: 500, from: "tick"}, exchange{status: 500}, 300 * ms, "request_failed maybe"},
		"one that is not due":            {exchange{status: 500}, exchange{status: 500}, 4 * time.Second, "request_failed maybe"},
		"a heartbeat that always failed": {exchange{status: 500}, exchange{status: 500}, 300 * ms, "done"},
	} {
		play(t, name, func(t *testing.T, p *tab) {
			p.every(c.period, p.sends(c.poll))
			time.Sleep(5*c.period + 150*ms)
			p.act(Input{}, p.sends(c.own))
			p.Await(t.Context(), p, AfterInput)
			if got := outcome(p.TakeVerdict(VerdictOptions{})); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestASaveIsNotTakenForTheRenewalOfASlowAutosave(t *testing.T) {
	play(t, "it is answered as the click lands", func(t *testing.T, p *tab) {
		p.every(300*ms, p.sends(exchange{takes: 100 * ms}))
		time.Sleep(5*300*ms + 95*ms)
		p.act(Input{}, func() {
			time.Sleep(10 * ms)
			p.send(exchange{status: 500})
		})
		p.Await(t.Context(), p, AfterInput)
		if got := outcome(p.TakeVerdict(VerdictOptions{})); got != "request_failed maybe" {
			t.Errorf("got %s", got)
		}
	})
}

func TestAJobInSlicesIsAwaitedOrSaidToGoOn(t *testing.T) {
	for takes, want := range map[time.Duration]string{50 * ms: "request_failed", 2900 * ms: "request_failed", never: "done"} {
		play(t, takes.String(), func(t *testing.T, p *tab) {
			p.act(Input{IsClick: true}, func() { p.job(takes, p.sends(exchange{status: 422})) })
			p.Await(t.Context(), p, AfterInput)
			if v := p.TakeVerdict(VerdictOptions{}); outcome(v) != want || v.Busy != (takes == never) || v.NoChange {
				t.Errorf("got %s, want %s: %+v", outcome(v), want, v)
			}
			if p.Await(t.Context(), p, EndOfCall); p.TakeVerdict(VerdictOptions{Final: true}).Busy {
				t.Error("it was said twice")
			}
		})
	}
}

func TestOneFieldsSaveDoesNotEndTheWaitForAnothers(t *testing.T) {
	play(t, "two fields", func(t *testing.T, p *tab) {
		for _, status := range []int{200, 500} {
			p.act(Input{Typed: []string{"tea"}}, func() {
				p.timer(2*time.Second, p.sends(exchange{body: fmt.Sprint("tea", status), status: status}))
			})
			p.Await(t.Context(), p, AfterTyping)
			time.Sleep(800 * ms)
		}
		p.Await(t.Context(), p, BeforeLeaving)
		if got := outcome(p.TakeVerdict(VerdictOptions{})); got != "request_failed maybe" {
			t.Errorf("got %s", got)
		}
	})
}

func TestTheVerdictOnWhatThePageShows(t *testing.T) {
	type message = inpage.Message
	sent := inpage.SentForm{Submitted: true, Present: true, HasFields: true}
	pressed, emptied, gone := inpage.SentForm{Pressed: true, Present: true}, sent, inpage.SentForm{Submitted: true}
	emptied.Emptied = true
	errorBox, alert := message{Tone: inpage.Error, IsBox: true}, message{Tone: inpage.Alert, IsBox: true}
	for name, c := range map[string]struct {
		form    inpage.SentForm
		message message
		// writes says that the site accepted a write, and isOld that the message was there before.
		writes, isOld bool
		want          string
	}{
		"an error box":                     {sent, errorBox, false, false, "bad_value"},
		"an error box after a write":       {gone, errorBox, true, false, "bad_value maybe"},
		"an old one":                       {sent, errorBox, true, true, "done"},
		"an old one that holds it back":    {sent, message{Tone: inpage.Invalid, InForm: true}, false, true, "bad_value"},
		"an error box that a button shows": {pressed, errorBox, false, false, "done"},
		"an error box while typing":        {inpage.SentForm{}, errorBox, false, false, "done"},
		"an alert":                         {sent, alert, true, false, "bad_value maybe"},
		"an alert by an emptied form":      {emptied, alert, true, false, "done"},
		"an alert where the form was":      {gone, alert, true, false, "done"},
		"a toast":                          {sent, message{Tone: inpage.Alert, IsBox: true, Floats: true}, true, false, "done"},
		"good news":                        {sent, message{Tone: inpage.Good, IsBox: true}, true, false, "done"},
		"red by the form":                  {sent, message{Tone: inpage.Red, Near: true}, false, false, "bad_value"},
		"red elsewhere":                    {sent, message{Tone: inpage.Red}, false, false, "done"},
		"the browser's refusal":            {inpage.SentForm{Unsent: []string{"Email"}}, message{}, false, false, "bad_value"},
	} {
		play(t, name, func(t *testing.T, p *tab) {
			c.message.Text, c.message.Showing = "Nein", true
			if c.isOld {
				p.show(inpage.Activity{Messages: []message{c.message}})
			}
			p.act(Input{}, func() {
				if p.show(inpage.Activity{Form: c.form, Messages: []message{c.message}}); c.writes {
					p.send(exchange{})
				}
			})
			p.Await(t.Context(), p, AfterInput)
			if got := outcome(p.TakeVerdict(VerdictOptions{})); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAnExceptionFailsOnlyTheActionThatItEnded(t *testing.T) {
	for name, c := range map[string]struct {
		isOld, changes bool
		want           string
	}{"its own": {want: "script_error"}, "with an effect": {changes: true, want: "done"}, "the page's": {isOld: true, want: "done"}} {
		play(t, name, func(t *testing.T, p *tab) {
			throw := func() { p.Observe(drivers.PageError{Text: "TypeError: no\n    at save"}, home) }
			if p.load(); c.isOld {
				throw()
			}
			p.act(Input{IsClick: true}, func() { throw(); throw(); p.show(inpage.Activity{Changed: c.changes}) })
			p.Await(t.Context(), p, AfterInput)
			if verdict := p.TakeVerdict(VerdictOptions{}); outcome(verdict) != c.want || len(verdict.Exceptions) != 1 {
				t.Errorf("got %s, want %s and one exception: %+v", outcome(verdict), c.want, verdict)
			}
		})
	}
}
