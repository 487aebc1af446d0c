# The default version is the tag, or else the commit.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST ?= dist
# For example: make test TESTFLAGS=-race
TESTFLAGS ?=
FUZZTIME ?= 1m
# For example: make bench BENCHFLAGS=-only=reference
BENCHFLAGS ?=

# Without gRPC's trace pages, the linker can drop a fifth of the binary, and so of its resident memory.
GOBUILD = CGO_ENABLED=0 go build -trimpath -tags grpcnotrace -ldflags '-s -w -X main.version=$(VERSION)'
FIND = go -C test tool find-tool
CHART = deploy/helm/kubevitals
GENERATED = proto $(CHART)/files deploy/manifests

.PHONY: build test tools lint generate check-generated release fuzz soak bench

build:
	$(GOBUILD) -o bin/kubevitals ./cmd/kubevitals

# The end-to-end tests run a binary that go's test cache knows nothing of, hence -count=1.
# The parallel ones mostly wait for an outage to be noticed, so more run than there are cores.
test: tools
	go test $(TESTFLAGS) ./...
	cd test && go test -count=1 -p=1 -parallel=5 -timeout=60m $(TESTFLAGS) ./...

# Finds or fetches every program that the tests run, so that a missing one is known at once.
tools:
	@$(FIND) chromium kube-apiserver kube-controller-manager prometheus promtool alertmanager amtool helm grpcurl etcd

lint:
	go vet ./...
	cd test && go vet -tags soak ./...
	lint=$$($(FIND) golangci-lint) && "$$lint" run && cd test && "$$lint" run
	buf=$$($(FIND) buf) && "$$buf" lint
	cd server/page && npm ci && npm run check

generate:
	buf=$$($(FIND) buf) && "$$buf" generate
	go run ./cmd/kubevitals rbac --shipped > $(CHART)/files/role.yaml
	cd test && go run ./dashboards ../$(CHART)/files/dashboards
	helm=$$($(FIND) helm) && "$$helm" template kubevitals $(CHART) --namespace kubevitals \
		--values deploy/manifests/values.yaml > deploy/manifests/kubevitals.yaml

check-generated: generate
	@changed=$$(git status --porcelain $(GENERATED)) && [ -z "$$changed" ] || \
		{ echo "run 'make generate' and commit:"; echo "$$changed"; exit 1; }

release:
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=kubevitals-$(VERSION)-$$os-$$arch; \
		mkdir -p "$(DIST)/$$name"; \
		GOOS=$$os GOARCH=$$arch $(GOBUILD) -o "$(DIST)/$$name/" ./cmd/kubevitals; \
		cp LICENSE README.md "$(DIST)/$$name"; \
		tar -C "$(DIST)" -czf "$(DIST)/$$name.tar.gz" "$$name"; \
		rm -r "$(DIST)/$$name"; \
	done
	cd "$(DIST)" && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) kubevitals-$(VERSION)-*.tar.gz > SHA256SUMS

# Runs every fuzzer in turn, for FUZZTIME each. Left unbounded, shrinking large inputs would take most of that.
fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' . | sed 's/:func / /' | while read -r file name; do \
		echo "$$file $$name"; \
		go -C "$$(dirname "$$file")" test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x || exit 1; \
	done

soak:
	cd test && go test -count=1 -timeout=0 -tags soak -run Soak -v $(TESTFLAGS) ./e2e

bench: build
	cd test && go run ./bench -binary ../bin/kubevitals $(BENCHFLAGS)
