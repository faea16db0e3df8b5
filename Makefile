PREFIX ?= $(HOME)/.local
LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
GORELEASER_VERSION := v2.17.0
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/goreleaser
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
VERSION := $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' internal/host/host.go)
NPM_TOOLS := tools/js/node_modules/.package-lock.json
GALLERY := cmd/agent-browser/testdata/gallery/node_modules/.package-lock.json
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'
SYSTEMS := linux darwin windows
TOOLCHAINS := go1.26.8 go1.27.3
APPS := .tools/apps
# How many browser tests run at once. They often wait, so it is more than the cores.
PARALLEL ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2)

.PHONY: build script install demo tools lint check cover test test-all docs dist bench soak sight apps apps-firefox apps-serve apps-tools apps-packages

build: snapshot/script.js
	$(BUILD) -o bin/ ./cmd/agent-browser

# The page script's bundle, which is checked in.
script: snapshot/script.js

snapshot/script.js: $(wildcard snapshot/page/*.js)
	go test ./snapshot -run TestScriptIsMadeOfTheModules -update

install: build
	install -d $(PREFIX)/bin
	install bin/agent-browser $(PREFIX)/bin/

demo: build
	@bin/agent-browser --json | grep -qv '"browser":""' || tools/need chromium
	go run ./tools/demo bin/agent-browser

tools:
	tools/need chromium chromedriver:chromium-driver firefox-esr ffmpeg Xvfb:xvfb unzip gcc node:nodejs npm
	@$(MAKE) --no-print-directory $(LINT) $(NPM_TOOLS) $(GALLERY)

$(LINT):
	GOBIN=$(abspath $(dir $@)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(NPM_TOOLS) $(GALLERY): %/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

lint: tools
	$(LINT) run
	for system in $(SYSTEMS); do GOOS=$$system go vet ./... && GOOS=$$system $(BUILD) -o /dev/null ./cmd/agent-browser || exit 1; done
	for toolchain in $(TOOLCHAINS); do GOTOOLCHAIN=$$toolchain go build ./... || exit 1; done
	tools/js/node_modules/.bin/eslint --config tools/js/eslint.config.mjs .
	tools/js/node_modules/.bin/tsc --project tools/js
	tools/js/node_modules/.bin/tsc --project tools/js/tsconfig.node.json
	tools/js/node_modules/.bin/tsc --project tools/js/tsconfig.dashboard.json
	tools/js/node_modules/.bin/tsc --project tools/js/tsconfig.firefox.json
	go run ./tools/pack/stores .tools/stores
	tools/js/node_modules/.bin/web-ext lint --no-config-discovery --source-dir .tools/stores/agent-browser-firefox.zip
	go run $(ACTIONLINT) .github/workflows/*.yml

# The quick tests, which need only Go.
check:
	go test -short ./...

# The share of the statements outside cmd, drivers and tools that the quick tests run. A block counts if any package's tests ran it.
cover:
	@mkdir -p .tools
	@go test -short -coverprofile=.tools/cover.out ./... \
	  -coverpkg=$$(go list ./... | grep -vE "^$$(go list -m)/(cmd|drivers|tools)(/|$$)" | paste -sd, -) >.tools/cover.log \
	  || { cat .tools/cover.log; exit 1; }
	@awk 'NR > 1 && !seen[$$1]++ { all += $$2 } NR > 1 && $$3 && !ran[$$1]++ { covered += $$2 } \
	  END { printf "%.1f%% of %d statements\n", 100 * covered / all, all }' .tools/cover.out

# test runs everything on Chrome, and each other driver's seam (cmd/agent-browser/tiers_test.go); test-all, everything on each.
# describe has no goroutines for the race detector to watch. The browsers come last, and have the machine to themselves.
test: export ONLY_SEAMS := 1
test test-all: lint
	go test -race $$(go list ./... | grep -vE '/(describe|cmd/agent-browser)$$')
	go test ./interp/internal/words/describe
	go test -run '^$$' -fuzz FuzzParse -fuzztime 20000x ./interp/internal/contract/chain
	go test -race -parallel $(PARALLEL) -timeout 60m ./cmd/agent-browser

docs:
	go test ./cmd/agent-browser -run TestGeneratedDocs -update

$(GORELEASER):
	GOBIN=$(abspath $(dir $@)) go install github.com/goreleaser/goreleaser/v2@$(GORELEASER_VERSION)

# Archives, .debs, the Homebrew formula, the npm packages and the extension for each store. Nothing is published.
dist: $(GORELEASER)
	@tools/need npm
	VERSION=$(VERSION) $(GORELEASER) release --snapshot --clean
	go run ./tools/pack/npm
	go run ./tools/pack/stores dist
	cd dist/npm && npm pack --silent ./*/

bench: build
	tools/need chromium node:nodejs npm
	npm install --silent --ignore-scripts --prefix .tools/rivals agent-browser@0.41.2 @playwright/cli@0.1.22
	go run ./tools/bench bin/agent-browser .tools/rivals/node_modules

soak: build
	go run ./tools/soak bin/agent-browser

apps: build apps-tools $(NPM_TOOLS)
	tools/need chromium
	PLAYWRIGHT_CLI_PATH=$(abspath tools/js/node_modules/playwright-core/cli.js) $(APPS)/apps -guard '$(GUARD)' bin/agent-browser '$(JOB)'
	$(if $(JOB)$(GUARD),,$(MAKE) --no-print-directory apps-firefox JOB=gitea:)

apps-firefox: build apps-tools
	tools/need firefox-esr
	$(APPS)/apps -firefox bin/agent-browser '$(JOB)'

# ARENA is the apps folder of WebArena-Infinity.
sight: build apps-tools
	tools/need chromium
	$(APPS)/apps -sight '$(or $(ARENA),$(error give ARENA=FOLDER))' bin/agent-browser '$(JOB)'

apps-serve: apps-tools
	$(APPS)/apps -serve

# The program is built, as go run would not pass on a signal to stop.
apps-tools: $(APPS)/conda/bin/gitea $(APPS)/wordpress
	go build -o $(APPS)/ ./tools/apps

# MariaDB's core packages have no service.
apps-packages:
	@tools/need php:php-cli /usr/sbin/mariadbd:mariadb-server-core mariadb:mariadb-client-core
	@for want in mysqli:php-mysql dom:php-xml mbstring:php-mbstring; do php -m | grep -qx $${want%:*} || tools/need $$want || exit 1; done

$(APPS)/conda/bin/gitea:
	@command -v micromamba >/dev/null || { echo "Please install micromamba, which fetches Gitea and JupyterLab" >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(APPS))/conda --override-channels -c conda-forge gitea=1.25.5 jupyterlab=4.6.4

# WordPress is unpacked, with the libraries that it links to, as installing it would start Apache.
$(APPS)/wordpress: | apps-packages
	rm -rf $@.debs && mkdir -p $@.debs
	cd $@.debs && apt-get download -qq wordpress wordpress-theme-twentytwentythree php-getid3 \
	  $$(apt-cache depends wordpress | grep -o 'libjs-.*')
	cd $@.debs && for deb in *.deb; do dpkg -x $$deb . || exit 1; done
	cd $@.debs/usr/share/wordpress && rm .htaccess wp-config.php wp-includes/certificates/ca-bundle.crt
	cp -RL $@.debs/usr/share/wordpress $@.debs/whole && mv $@.debs/whole $@ && rm -r $@.debs

include tools/real/real.mk
