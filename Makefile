# One set of build flags everywhere, so that the build cache holds.
export CGO_ENABLED := 0
export PATH := $(PATH):$(CURDIR)/.tools/lint/bin:$(CURDIR)/.tools/control-plane/bin

.PHONY: build test lint docs

build: ## Build the programs into bin/
	go build -o bin/ ./cmd/...

test: ## Run every test; those whose tools cannot be installed say so and are skipped
	-hack/install-tools control-plane nodes
	go test -timeout 14m ./...

lint: ## Run golangci-lint on all code
	hack/install-tools lint
	golangci-lint run ./...

docs: ## Rewrite docs/reference from the code
	UPDATE=1 go test ./internal/cli -run TestTheReferenceIsCurrent
