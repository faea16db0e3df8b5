package decide

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentbrowser/agent-browser/internal/config"
	"github.com/agentbrowser/agent-browser/internal/secret"
)

const testKey = "sk-0123456789-of-the-test"

var isItPaid = Whether("Is it paid?", "Paid")

// fake is a server that gives its replies in turn, and repeats the last.
type fake struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func serve(t *testing.T, replies ...http.HandlerFunc) *fake {
	f := &fake{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mu.Lock()
		f.requests = append(f.requests, fmt.Sprintf("%s %s [%s] %s", r.Method, r.RequestURI, r.Header.Get("Authorization"), body))
		reply := replies[min(len(f.requests), len(replies))-1]
		f.mu.Unlock()
		reply(w, r)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fake) seen() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// saying replies with a completion that costs 10 tokens. Its first token has the given rivals, with their probabilities.
func saying(content, finish string, first string, rivals map[string]float64) http.HandlerFunc {
	choice := object{"message": object{"content": content}, "finish_reason": finish, "logprobs": nil}
	var likeliest []object
	for rival, probability := range rivals {
		likeliest = append(likeliest, object{"token": rival, "logprob": math.Log(probability)})
	}
	if likeliest != nil {
		choice["logprobs"] = object{"content": []object{{"token": first, "top_logprobs": likeliest}}}
	}
	body, _ := json.Marshal(object{"choices": []object{choice}, "usage": object{"total_tokens": 10}})
	return replying(http.StatusOK, string(body))
}

func plainly(content string) http.HandlerFunc { return saying(content, "stop", "", nil) }

func serverAt(t *testing.T, address string, env []string, flags ...string) server {
	given, _, err := config.TakeLeadingFlags(flags, func(string) bool { return false })
	home := t.TempDir()
	settings, badSettings := config.Load(home, append(env, "HOME="+home, "USERPROFILE="+home), given)
	base, badAddress := url.Parse(address + "/v1")
	if err := errors.Join(err, badSettings, badAddress); err != nil {
		t.Fatal(err)
	}
	s := newServer(settings, base, testKey, time.Minute)
	s.pause = time.Millisecond
	return s
}

func chatWith(s server) Decider {
	return remote{chat{s, "model"}, secret.NewRedactor(testKey), Timeout}
}

func TestChatAsksPlainlyWhenItMust(t *testing.T) {
	for name, test := range map[string]struct {
		first    http.HandlerFunc
		want     string
		requests int
		tokens   int
	}{
		"weighed":            {saying("A", "stop", "A", map[string]float64{"A": 0.6, " A": 0.1, "B": 0.2, "The": 0.1}), "[0.70 0.20]", 1, 10},
		"weighed and cut":    {saying("A. yes, as", "length", "A", map[string]float64{"A": 0.6}), "[0.60 0.00]", 1, 10},
		"no probabilities":   {plainly("A"), "[0.85 0.00]", 1, 10},
		"max_tokens refused": {replying(400, "no"), "[0.00 0.85]", 2, 10},
		"logprobs refused":   {replying(403, "no"), "[0.00 0.85]", 2, 10},
		"unknown parameter":  {replying(422, "no"), "[0.00 0.85]", 2, 10},
		"thinks aloud":       {saying("<think>\nA.", "length", "<think>", map[string]float64{"<think>": 0.99, "A": 0.001}), "[0.00 0.85]", 2, 20},
		"thinks apart":       {saying("", "length", "A", map[string]float64{"A": 0.99}), "[0.00 0.85]", 2, 20},
		"begins a sentence":  {saying("A closer look at", "length", "A", map[string]float64{"A": 0.99}), "[0.00 0.85]", 2, 20},
	} {
		model := serve(t, test.first, plainly("<think>\nA\n</think>\n\nB"))
		answer, err := chatWith(serverAt(t, model.URL, nil)).Decide(t.Context(), isItPaid)
		seen := model.seen()
		if err != nil || fmt.Sprintf("%.2f", answer.Probabilities) != test.want || len(seen) != test.requests || answer.Tokens != test.tokens {
			t.Errorf("%s: %v after %d requests, %v", name, answer, len(seen), err)
		}
		for _, plain := range seen[1:] {
			if !strings.Contains(plain, `{"max_completion_tokens":4096,"messages"`) || !strings.HasSuffix(plain, `"model":"model"}`) {
				t.Errorf("%s: the second request is %s", name, plain)
			}
		}
	}
}

func TestOnlyAClearAnswerNamesAnOption(t *testing.T) {
	for _, said := range []string{"B", " B.\n", "**B**", "(B)", "B. no", "Answer: B", "The answer is **B**.", "No.", "B\r\n\r\nIt is unpaid.",
		"A\n</think>B"} {
		if index, isClear := optionIn(withoutThoughts(said), isItPaid.Options); !isClear || index != 1 {
			t.Errorf("%q gives %d, %v", said, index, isClear)
		}
	}
	for _, said := range []string{"", "C", "A guess", "A.I. cannot tell", "Not A", "A or B", "A. yes\nB. no", "<think>\nA"} {
		if index, isClear := optionIn(withoutThoughts(said), isItPaid.Options); isClear {
			t.Errorf("%q gives %d", said, index)
		}
	}
}

func TestAnUnweighedAnswerWillDoUnlessCareful(t *testing.T) {
	for topic, threshold := range presets()["normal"] {
		if defaultConfidence < threshold {
			t.Errorf("it is too low for %s", topic)
		}
	}
	if careful := presets()["careful"]; defaultConfidence >= min(careful[Ask], careful[Target], careful[Done]) {
		t.Error("it passes for careful")
	}
}

func TestTheServersErrorIsPassedOn(t *testing.T) {
	const notFound = "it answered 404 Not Found: "
	filler := strings.Repeat("x", maxError-len(notFound)-10)
	for _, test := range []struct {
		status     int
		body, want string
		requests   int
	}{
		{404, `{"error":{"message":"no model","code":404}}`, notFound + "no model", 1},
		{404, `{"error":"no model"}`, notFound + "no model", 1},
		{404, `{"object":"error","message":"no model"}`, notFound + "no model", 1},
		{404, `{"detail":[{"msg":"no model","input":"the page"}]}`, notFound + "no model", 1},
		{404, "404 page\nnot found\n", notFound + "404 page not found", 1},
		{404, `{"odd":1}`, notFound + `{"odd":1}`, 1},
		{404, filler + testKey + " and more", notFound + filler + "[secret] …", 1},
		{401, "", "it answered 401 Unauthorized", 1},
		{400, "too long", "it answered 400 Bad Request: too long", 2},
		{503, "loading", "it answered 503 Service Unavailable: loading", 3},
		{200, `{"error":{"message":"no credit"}}`, "it answered with an error: no credit", 1},
		{200, "<h1>Welcome", "its reply is not the JSON of this API: <h1>Welcome", 1},
		{200, `{"choices":[{"message":{"content":"Who knows"}}]}`, `its answer was none of those offered: "Who knows"`, 2},
		{200, `{"choices":[{"finish_reason":"length"}]}`, "its answer was none of those offered: it ran out of tokens first", 2},
	} {
		model := serve(t, replying(test.status, test.body))
		_, err := chatWith(serverAt(t, model.URL, nil)).Decide(t.Context(), isItPaid)
		if fmt.Sprint(err) != test.want || len(model.seen()) != test.requests {
			t.Errorf("%s gives %v after %d requests", test.body, err, len(model.seen()))
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := serve(t, plainly("A"))
	model := serve(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	if _, err := chatWith(serverAt(t, model.URL, nil)).Decide(t.Context(), isItPaid); err == nil || len(elsewhere.seen()) > 0 {
		t.Errorf("%v, %q", err, elsewhere.seen())
	}
}

// serveInMemory has a handler answer a server's requests with no socket, so that a test can run on a simulated clock.
func serveInMemory(s server, handler http.HandlerFunc) {
	s.client.Transport.(*http.Transport).RegisterProtocol("http", inMemory(handler))
}

type inMemory http.HandlerFunc

func (handle inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if handle(recorder, r); r.Context().Err() != nil {
		return nil, r.Context().Err()
	}
	return recorder.Result(), nil
}

func TestATimeoutIsTriedAgain(t *testing.T) {
	for hangs, want := range map[int]string{1: "<nil>", 3: "it did not answer in time"} {
		synctest.Test(t, func(t *testing.T) {
			s := serverAt(t, "http://localhost", nil)
			serveInMemory(s, func(w http.ResponseWriter, r *http.Request) {
				if hangs--; hangs >= 0 {
					<-r.Context().Done()
				}
				plainly("A")(w, r)
			})
			if _, err := chatWith(s).Decide(t.Context(), isItPaid); fmt.Sprint(err) != want {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestBackOff(t *testing.T) {
	for _, test := range []struct {
		retryAfter     string
		cancelAt, took time.Duration
		want           string
	}{
		{"20", time.Hour, 40 * time.Second, "it answered 429 Too Many Requests"},
		{"20", time.Second, time.Second, "context canceled"},
		{"3600", time.Hour, 0, "it answered 429 Too Many Requests"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := serverAt(t, "http://localhost", nil)
			serveInMemory(s, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", test.retryAfter)
				w.WriteHeader(http.StatusTooManyRequests)
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer time.AfterFunc(test.cancelAt, cancel).Stop()
			began := time.Now()
			if _, err := chatWith(s).Decide(ctx, isItPaid); fmt.Sprint(err) != test.want || time.Since(began) != test.took {
				t.Errorf("%+v: %v after %v of simulated time", test, err, time.Since(began))
			}
		})
	}
}

func TestOnlyTheOperatorsProxySeesTheKey(t *testing.T) {
	const keyed = "/v1/chat/completions [Bearer " + testKey + "]"
	for _, test := range []struct {
		address, env, flags string
		// proxied is how the proxy's requests start, if it gets any.
		proxied string
	}{
		{"http://model.test", "HTTP_PROXY=PROXY_URL", "", "POST http://model.test" + keyed},
		{"http://model.test", "AGENT_BROWSER_PROXY=PROXY_URL", "", "POST http://model.test" + keyed},
		{"http://model.test", "HTTP_PROXY=PROXY_URL NO_PROXY=model.test", "", ""},
		{"http://model.test", "HTTP_PROXY=PROXY_URL NO_PROXY=model.test", "--proxy-bypass other.test", ""},
		{"http://model.test", "", "--proxy PROXY_URL", ""},
		{"https://model.test", "", "--proxy PROXY_URL", "CONNECT model.test:443 []"},
		{"http://localhost", "", "--proxy PROXY_URL", ""},
		{"http://b.localhost", "AGENT_BROWSER_PROXY=PROXY_URL", "", ""},
	} {
		model, proxy := serve(t, plainly("A")), serve(t, replying(http.StatusBadGateway, ""))
		words := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, "PROXY_URL", proxy.URL)) }
		s := serverAt(t, test.address, words(test.env), words(test.flags)...)
		// No name is looked up: whatever is not for the proxy goes to the model.
		s.client.Transport.(*http.Transport).DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
			if address != proxy.Listener.Addr().String() {
				address = model.Listener.Addr().String()
			}
			return net.Dial(network, address)
		}
		_, err := chatWith(s).Decide(t.Context(), isItPaid)
		proxied, direct := strings.Join(proxy.seen(), "\n"), strings.Join(model.seen(), "\n")
		wentDirect := err == nil && proxied == "" && strings.HasPrefix(direct, "POST "+keyed)
		wentByProxy := direct == "" && strings.HasPrefix(proxied, test.proxied)
		if test.proxied == "" && !wentDirect || test.proxied != "" && !wentByProxy {
			t.Errorf("%+v: the proxy got %q and the model %q, %v", test, proxied, direct, err)
		}
	}
}

func TestTheCertificateIsAlwaysChecked(t *testing.T) {
	impostor := httptest.NewTLSServer(plainly("A"))
	defer impostor.Close()
	err := serverAt(t, impostor.URL, nil, "--ignore-https-errors").post(t.Context(), "chat/completions", object{}, &object{})
	if _, refused := errors.AsType[*tls.CertificateVerificationError](err); !refused {
		t.Errorf("got %v", err)
	}
}
