package quick

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/host"
	"github.com/agentbrowser/agent-browser/interp"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

// confirmWrites opens the shop in a session that confirms writes, where each click sends one. Its answers go to the channel.
func (r *rig) confirmWrites() <-chan bool {
	answers := make(chan bool, 9)
	_ = r.interpreter.Close()
	r.AlsoCan = []drivers.Ability{drivers.HoldingRequests}
	r.interpreter = interp.New(r.Browser)
	r.ok("open shop.localhost/", "Shop", "--confirm-actions=write")
	r.OnInput = func(page *fake.Page) {
		request := drivers.Request{ID: time.Now().String(), Method: "POST", URL: "http://shop.localhost/buy", ResourceType: "Fetch", Body: "n=2"}
		page.Emit(request)
		r.Setup().Gate(drivers.Outgoing{Request: request, Page: page}, func(letGo bool) {
			if answers <- letGo; letGo {
				page.Emit(drivers.Response{ID: request.ID, Status: 200}, drivers.RequestDone{ID: request.ID})
			}
		})
	}
	return answers
}

func idIn(printed string) string { return regexp.MustCompile(`c_\w+`).FindString(printed) }

func TestADriverThatCannotHoldWritesRefusesTheRule(t *testing.T) {
	onShop(t, func(r *rig) {
		r.fails("click #buy", "[unsupported]", "--read-only")
		r.sent("")
	})
}

func TestAStepThatNobodyApprovesExpiresAndTheAgentHearsOfItOnce(t *testing.T) {
	onShop(t, func(r *rig) {
		id := idIn(r.expect(1, "click #buy", "within 1m0s", "--confirm-actions=click"))
		time.Sleep(time.Minute + time.Second)
		r.fails("", "nobody approved `click '#buy'` in 1m0s, so it has not run", "confirm", id)
		r.ok("get url", "⚠ nobody approved")
		if printed := r.ok("get url", "shop"); strings.Contains(printed, "⚠") {
			t.Errorf("it was told again: %s", printed)
		}
		r.sent("")
	})
}

func TestAWriteThatNobodyApprovesFailsInThePage(t *testing.T) {
	onShop(t, func(r *rig) {
		answers := r.confirmWrites()
		r.fails("click #buy", "n: 2")
		time.Sleep(4 * time.Minute)
		if len(answers) > 0 {
			t.Fatal("it was answered early")
		}
		time.Sleep(time.Minute + time.Second)
		if synctest.Wait(); len(answers) != 1 || <-answers {
			t.Error("it was not stopped")
		}
		r.ok("get url", "nobody approved the request of `click '#buy'` in 5m0s, so it was not sent")
	})
}

func TestAWriteIsAskedAboutOnTheTerminal(t *testing.T) {
	onShop(t, func(r *rig) {
		answers := r.confirmWrites()
		for typed, status := range map[string]int{"y": 0, "n": 1} {
			var question string
			ctx := host.With(r.Context(), host.Info{Ask: func(prompt string, _ bool) (string, error) {
				question = prompt
				return typed, nil
			}})
			var printed bytes.Buffer
			got := r.interpreter.Run(ctx, interp.Call{Args: []string{"--confirm-interactive"}, Command: "click #buy", Dir: r.home,
				Env: []string{"HOME=" + r.home, "USERPROFILE=" + r.home}, Stdout: &printed, Stderr: &printed})
			if letGo := <-answers; got != status || letGo != (typed == "y") || !strings.Contains(question, "n: 2") {
				t.Errorf("%s to %q: exit %d, let go %v:\n%s", typed, question, got, letGo, &printed)
			}
		}
	})
}
