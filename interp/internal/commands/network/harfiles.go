package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/internal/glob"
	"github.com/agentbrowser/agent-browser/internal/shorten"
	"github.com/agentbrowser/agent-browser/interp/internal/contract"
	"github.com/agentbrowser/agent-browser/interp/internal/contract/output"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/har"
	"github.com/agentbrowser/agent-browser/interp/internal/inspect/requests"
)

func readHAR(env *contract.Env, path string) ([]har.Entry, error) {
	data, err := env.Files().ReadFile(path, har.MaxFile)
	if err != nil {
		return nil, err
	}
	entries, err := har.Read(data, func(name string) ([]byte, error) {
		return env.Files().ReadFile(filepath.Join(filepath.Dir(path), name), har.MaxFile)
	})
	if err != nil {
		return nil, drivers.Errorf(codes.FileError, "%s is not a HAR file that can be read", path).Quoting(shorten.To(err.Error(), 200)).
			Try("save it again, with network har stop or the browser's Export HAR")
	}
	return entries, nil
}

type diffHAR struct {
	contract.Offline
	Before string `arg:""`
	After  string `arg:""`
}

func (c *diffHAR) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	before, err := readHAR(env, c.Before)
	after, afterErr := readHAR(env, c.After)
	if err = cmp.Or(err, afterErr); err != nil {
		return output.Result{}, err
	}
	differences := har.Diff(before, after)
	return output.Listing(differencesField{differences}, differences, "no differences"), nil
}

type assertHAR struct {
	contract.Offline
	File     string `arg:""`
	Pattern  string `arg:"" help:"Part of a URL, or a pattern with *"`
	Method   string `help:"Only this method"`
	Absent   bool   `help:"There is no such request"`
	Status   string `help:"Each such request got 200, 2xx or 400-499"`
	Contains string `placeholder:"TEXT" help:"One of their responses has this text"`
	requests.Masking
}

func (c *assertHAR) Validate() error {
	if c.Absent && c.Status+c.Contains != "" {
		return errors.New("--absent goes with neither --status nor --contains")
	}
	_, _, err := parseStatuses(c.Status)
	return err
}

func (c *assertHAR) Run(_ context.Context, env *contract.Env) (output.Result, error) {
	entries, err := readHAR(env, c.File)
	if err != nil {
		return output.Result{}, err
	}
	low, high, _ := parseStatuses(c.Status)
	var matched, wrong []string
	pattern, contains, hasBodies := glob.Compile(c.Pattern), c.Contains == "", false
	for _, one := range entries {
		if address := c.Text(one.URL); pattern.MatchString(address) && strings.EqualFold(cmp.Or(c.Method, one.Method), one.Method) {
			line := fmt.Sprintf("%s %s %d", one.Method, shorten.To(address, 200), one.Status)
			if matched = append(matched, line); one.Status < low || one.Status > high {
				wrong = append(wrong, line)
			}
			contains, hasBodies = contains || strings.Contains(c.Text(one.Body), c.Contains), hasBodies || one.HasBody
		}
	}
	fail := func(why string, lines []string) (output.Result, error) {
		return output.Done(matchesField{len(matched)}), drivers.Errorf(codes.ExpectFailed, "%s", why).
			Quoting(strings.Join(lines[:min(len(lines), 5)], "\n")).Try("check the pattern, or network har diff")
	}
	switch {
	case c.Absent && len(matched) > 0:
		return fail("it has such a request", matched)
	case !c.Absent && len(matched) == 0:
		return fail(fmt.Sprintf("none of its %d requests matches", len(entries)), nil)
	case len(wrong) > 0:
		return fail("a request got another status", wrong)
	case !contains && !hasBodies:
		return fail("the file was saved without these responses' bodies", matched)
	case !contains:
		return fail("no response has the text", matched)
	}
	return output.Done(matchesField{len(matched)}), nil
}

type serveHAR struct {
	contract.InSession
	File   string `arg:""`
	Filter string `placeholder:"GLOB" help:"Only URLs that match; others go to the network"`
	Pass   bool   `help:"Send a request that the file lacks to the network, instead of failing it"`
}

func (c *serveHAR) Run(ctx context.Context, env *contract.Env) (output.Result, error) {
	entries, err := readHAR(env, c.File)
	if err != nil {
		return output.Result{}, err
	}
	pattern := glob.Compile(c.Filter)
	if entries = slices.DeleteFunc(entries, func(one har.Entry) bool { return !pattern.MatchString(one.URL) }); len(entries) == 0 {
		return output.Result{}, drivers.Errorf(codes.NotFound, "the file has no request to serve").Try("check --filter")
	}
	route := drivers.Route{Pattern: c.File, Abort: !c.Pass, Answer: har.Server(entries),
		Matches: func(url, _ string) bool { return pattern.MatchString(url) }}
	if err := env.Session.Configure(ctx, func(setup *drivers.Setup) { setup.Routes = append(slices.Clone(setup.Routes), route) }); err != nil {
		return output.Result{}, err
	}
	result := output.Success(requestCountField{len(entries)}, "Serving %d responses; network unroute ends it", len(entries))
	if !slices.ContainsFunc(entries, func(one har.Entry) bool { return one.HasBody }) {
		result = result.Warn("The file was saved without bodies, so each is empty")
	}
	return result, nil
}
