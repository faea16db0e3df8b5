# Trials with the real programs that users have. Each is a script in cmd/agent-browser/testdata/real; see docs/install.md.
TRIAL = TOOLS=$(abspath .tools) DIST=$(abspath dist) VERSION=$(VERSION) \
  go test -tags real -count=1 -timeout 30m ./cmd/agent-browser -run 'TestReal/^$@$$'

.PHONY: grid deciders keyring hermes openclaw installs wine

grid: .tools/selenium
	tools/need chromium chromedriver:chromium-driver java:default-jre-headless curl
	$(TRIAL)

deciders: .tools/deciders
	tools/need chromium curl
	$(TRIAL)

keyring: $(NPM_TOOLS)
	tools/need chromium gnome-keyring-daemon:gnome-keyring dbus-run-session:dbus secret-tool:libsecret-tools
	$(TRIAL)

hermes: .tools/hermes
	tools/need chromium
	$(TRIAL)

openclaw: dist .tools/openclaw
	tools/need chromium curl
	$(TRIAL)

# It needs root, to install the .deb and to become another user.
installs: dist
	tools/need chromium setpriv:util-linux
	$(TRIAL)

wine: dist
	tools/need chromium /usr/lib/wine/wine64:wine64 wine x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
	$(TRIAL)

.tools/selenium:
	tools/need mvn:maven
	mvn -q -B -f tools/real/selenium.pom dependency:copy-dependencies -DoutputDirectory=$(abspath $@)

.tools/deciders:
	micromamba create -y -q -p $(abspath $@) --override-channels -c conda-forge 'llama.cpp=*=cpu*' python=3.12 pip
	$@/bin/pip install -q typesafe-sdk==0.7.6 openai gguf safetensors huggingface_hub
	$@/bin/python tools/real/gpt2.py $@/gpt2.gguf

.tools/hermes:
	python3 -m venv $@ && $@/bin/pip install -q hermes-agent==0.19.0

# OpenClaw needs a newer Node than Debian's.
.tools/openclaw:
	micromamba create -y -q -p $(abspath $@) --override-channels -c conda-forge 'nodejs>=24.16,<25'
	PATH=$(abspath $@)/bin:$$PATH npm install --global --prefix $(abspath $@) --no-audit --no-fund openclaw@2026.9.6
