package local

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/internal/cli"
	"github.com/agentbrowser/agent-browser/internal/codes"
	"github.com/agentbrowser/agent-browser/skill"
)

func skillCommands() cli.Table {
	return cli.Table{
		{Name: "skill install", Command: &installSkill{}, Summary: "Install the skill for every agent found",
			Details:  "It never replaces a skill that was edited or is not ours, unless --force is given.",
			Examples: []string{"skill install", "skill install --to claude,codex --project"}},
		{Name: "skill status", Command: &skillStatus{}, Summary: "Show where the skill is installed", Examples: []string{"skill status"}},
		{Name: "skill uninstall", Command: &uninstallSkill{}, Summary: "Remove the skill", Examples: []string{"skill uninstall"}},
		{Name: "skill print", Aliases: []string{"skills get"}, Command: &printSkill{}, Summary: "Print the skill",
			Examples: []string{"skill print", "skill print --ref recipes"}},
		{Name: "skill path", Aliases: []string{"skills path"}, Command: &skillPath{}, Summary: "Print the path of a current copy of the skill",
			Examples: []string{"skill path"}},
		{Name: "skill list", Aliases: []string{"skills list", "skills"}, Command: &listSkills{},
			Summary: "List the bundled skill", Examples: []string{"skill list"}},
	}
}

// skillPlaces is the flags that choose where a skill command works.
type skillPlaces struct {
	To      []string `placeholder:"NAME,…" help:"Only these agents, such as claude or codex, found or not"`
	Project bool     `help:"In this project instead of your home"`
	Dir     string   `help:"In this skills folder alone"`
}

func (p skillPlaces) targets(a *app) ([]skill.Target, error) {
	if p.Dir != "" && (p.Project || len(p.To) > 0) {
		return nil, drivers.Errorf(codes.Usage, "--dir cannot go with --to or --project")
	}
	if p.Dir != "" {
		return []skill.Target{{Agent: "custom", Dir: a.settings.Abs(p.Dir)}}, nil
	}
	all := skill.Targets(a.settings.Home(), a.settings.Getenv)
	var known, wanted []string
	for _, target := range all {
		// ~/.agents is read by many, so it is always served.
		if known = append(known, target.Agent); target.Found() || target.Agent == "agents" {
			wanted = append(wanted, target.Agent)
		}
	}
	if p.Project {
		all = skill.Targets(a.settings.Dir, nil)
	}
	if len(p.To) > 0 {
		wanted = strings.Fields(strings.ToLower(strings.Join(p.To, " ")))
	}
	for _, name := range wanted {
		if len(p.To) > 0 && !slices.ContainsFunc(all, func(t skill.Target) bool { return t.Agent == name }) {
			return nil, drivers.Errorf(codes.Usage, "no agent is named %s", name).Try("one of %s; or --dir", strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(t skill.Target) bool {
		foundUnasked := len(p.To) == 0 && t.Found()
		return !slices.Contains(wanted, t.Agent) && !foundUnasked
	}), nil
}

// each applies an operation, which returns what it did, to every target. One that fails does not stop the rest.
func (p skillPlaces) each(a *app, operation func(skill.Target, skill.Status) (string, error)) (reply, error) {
	targets, failure := p.targets(a)
	var lines []string
	list := []skillTarget{}
	for _, target := range targets {
		outcome, err := operation(target, skill.StatusOf(target.Path()))
		if err != nil {
			outcome, failure = err.Error(), drivers.Errorf(codes.Failed, "not every place could be served").Try("--force, to replace what is there")
		}
		list = append(list, skillTarget{Agent: target.Agent, Path: target.Path(), Status: outcome})
		lines = append(lines, fmt.Sprintf("%-9s %s: %s", target.Agent, target.Path(), outcome))
	}
	return reply{targetsField{list}, strings.Join(lines, "\n")}, failure
}

// overwriting is the flags of a skill command that replaces or removes.
type overwriting struct {
	DryRun bool `help:"Only say what would happen"`
	Force  bool `help:"Also where the skill was edited or is not ours"`
}

func (o overwriting) apply(status skill.Status, done string, change func() error) (string, error) {
	if (status == skill.Edited || status == skill.Foreign) && !o.Force {
		return "", fmt.Errorf("left alone, as it is %s", status)
	}
	if o.DryRun {
		return "would be " + done, nil
	}
	return done, change()
}

type installSkill struct {
	skillPlaces
	Link bool `help:"Link to one shared copy instead of copying"`
	overwriting
}

func (c *installSkill) Run(_ context.Context, a *app) (reply, error) {
	return c.each(a, func(target skill.Target, status skill.Status) (string, error) {
		mayRemove := status == skill.Absent || status == skill.Current || status == skill.Outdated
		if mayRemove && c.servedByAgentsFolder(target) {
			if c.DryRun {
				return readsAgentsFolder, nil
			}
			return readsAgentsFolder, os.RemoveAll(target.Path())
		}
		_, err := os.Readlink(target.Path())
		if needsLink := c.Link && err != nil; status == skill.Current && !needsLink {
			return string(status), nil
		}
		return c.apply(status, "installed", func() (err error) {
			var shared string
			if c.Link {
				if shared, err = sharedSkill(a, c.Force); err != nil {
					return err
				}
			}
			return skill.Write(target.Path(), shared)
		})
	})
}

const readsAgentsFolder = "not needed, as it reads the copy in .agents"

// servedByAgentsFolder is for Gemini, which reads .agents/skills too, and warns of a conflict if a skill is in both.
func (c *installSkill) servedByAgentsFolder(target skill.Target) bool {
	shared := filepath.Join(target.Dir, "..", "..", ".agents", "skills", skill.Name)
	return target.Agent == "gemini" && skill.StatusOf(shared) == skill.Current
}

// sharedSkill brings the copy in the user's installation up to date, unless it was edited.
func sharedSkill(a *app, force bool) (string, error) {
	folder := a.settings.DataDir("skill", skill.Name)
	if status := skill.StatusOf(folder); status == skill.Current || status == skill.Edited && !force {
		return folder, nil
	}
	return folder, cmp.Or(os.MkdirAll(a.settings.DataDir(), 0o700), skill.Write(folder, ""))
}

type skillStatus struct{ skillPlaces }

func (c *skillStatus) Run(_ context.Context, a *app) (reply, error) {
	return c.each(a, func(_ skill.Target, status skill.Status) (string, error) { return string(status), nil })
}

type uninstallSkill struct {
	skillPlaces
	overwriting
}

func (c *uninstallSkill) Run(_ context.Context, a *app) (reply, error) {
	return c.each(a, func(target skill.Target, status skill.Status) (string, error) {
		if status == skill.Absent {
			return string(status), nil
		}
		return c.apply(status, "removed", func() error { return os.RemoveAll(target.Path()) })
	})
}

// skillName is the argument that the commands of Vercel's agent-browser take. Its main skill is named core.
type skillName struct {
	Name string `arg:"" default:"core" enum:"core,agent-browser"`
}

type printSkill struct {
	skillName
	Ref  []string `placeholder:"NAME" help:"Only this reference: commands, recipes, real-browser or troubleshooting"`
	Full bool     `help:"With every reference"`
	All  bool     `hidden:""`
}

func (c *printSkill) Run(context.Context, *app) (reply, error) {
	var names, texts []string
	for _, name := range c.Ref {
		names = append(names, "references/"+strings.TrimSuffix(name, ".md")+".md")
	}
	if references, _ := fs.Glob(skill.Files(), "references/*"); c.Full {
		names = append([]string{"SKILL.md"}, references...)
	} else if len(names) == 0 {
		names = []string{"SKILL.md"}
	}
	for _, name := range names {
		text, err := fs.ReadFile(skill.Files(), name)
		if err != nil {
			return reply{}, drivers.Errorf(codes.Usage, "the skill has no %s", name).Try("help skill print")
		}
		texts = append(texts, strings.TrimSpace(string(text)))
	}
	content := strings.Join(texts, "\n\n")
	return reply{[]skillText{{Name: skill.Name, Content: content}}, content}, nil
}

type skillPath struct{ skillName }

func (skillPath) Run(_ context.Context, a *app) (reply, error) {
	folder, err := sharedSkill(a, false)
	return reply{skillPathResult{Name: skill.Name, Path: folder, Paths: []string{filepath.Dir(folder)}}, folder}, err
}

type listSkills struct{}

func (listSkills) Run(context.Context, *app) (reply, error) {
	text, _ := fs.ReadFile(skill.Files(), "SKILL.md")
	_, description, _ := strings.Cut(string(text), "\ndescription: ")
	description, _, _ = strings.Cut(description, "\n")
	return reply{[]skillSummary{{Name: skill.Name, Description: description}}, skill.Name + "  " + description}, nil
}
