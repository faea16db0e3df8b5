package leaks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/settle"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/state"
)

// minPart is minLength for a string inside a JSON value, as an application keeps its labels there too.
const minPart = 16

// learn marks those of the session's cookies and storage values that a step is about to print.
func learn(ctx context.Context, env *contract.Env, outcome contract.Outcome) error {
	printed := printedBy(outcome)
	if len(printed) < minLength || env.Session.Lost() != nil {
		return nil
	}
	var marks []mark
	consider := func(address, value string) {
		for _, part := range partsOf(value) {
			if strings.Contains(printed, part) {
				marks = append(marks, markOf(settle.SiteOf(address), part))
				if plain := string(unescaped([]byte(part))); plain != part && len(plain) >= minLength {
					marks = append(marks, markOf(settle.SiteOf(address), plain))
				}
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cookies, unread := env.Session.Browser().Cookies(ctx)
	for _, cookie := range cookies {
		consider("http://"+strings.TrimPrefix(cookie.Domain, "."), cookie.Value)
	}
	page, done, blocked := env.Tab.Use(ctx)
	defer done()
	for _, area := range []string{"local", "session"} {
		if blocked != nil {
			break
		}
		if held, _ := inpage.WebStorage(page, env.Tab.Frame(), inpage.StorageRequest{Area: area}); held != nil && len(held.Items) > 0 {
			origin := originOf(page, env.Tab.Frame())
			for _, item := range held.Items {
				consider(origin, item.Value)
			}
		}
	}
	if err := cmp.Or(ledgerOf(env.Settings).add(marks), unread); err != nil {
		return fmt.Errorf("the credentials that this step shows are not guarded: %w", err)
	}
	return nil
}

func printedBy(outcome contract.Outcome) string {
	var texts []string
	for _, part := range outcome.Result.Parts {
		texts = append(texts, part.Text)
	}
	if outcome.Failure != nil {
		texts = append(texts, outcome.Failure.Quote)
	}
	return strings.Join(append(texts, stringsIn(string(output.Marshal(outcome.Result.Data)))...), "\n")
}

// stringsIn lists the strings of a JSON text, up to where it stops being JSON.
func stringsIn(text string) (found []string) {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err != nil {
			return found
		}
		if one, isString := token.(string); isString {
			found = append(found, one)
		}
	}
}

// partsOf lists what could be a credential in a value: all of it, and the long strings in it if it is JSON. An address alone is none.
func partsOf(value string) []string {
	plain := string(unescaped([]byte(value)))
	inner := slices.DeleteFunc(stringsIn(plain), func(part string) bool { return len(part) < minPart })
	return slices.DeleteFunc(append(inner, value, plain), func(part string) bool {
		address := string(unescaped([]byte(part)))
		return len(part) < minLength || state.OriginOf(address) != "" && !strings.ContainsAny(address, "?#@")
	})
}
