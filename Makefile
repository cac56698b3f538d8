# One set of build flags everywhere, so that the build cache holds.
export CGO_ENABLED := 0
export PATH := $(PATH):$(CURDIR)/.tools/lint/bin

.PHONY: build test lint docs

build: ## Build the programs into bin/
	go build -o bin/ ./cmd/...

test: ## Run every test
	go test ./...

lint: ## Run golangci-lint on all code
	hack/install-tools lint
	golangci-lint run ./...

docs: ## Rewrite docs/reference from the code
	UPDATE=1 go test ./internal/cli -run TestTheReferenceIsCurrent
