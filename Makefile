# `make run PROFILE=release` serves an optimised build; the default compiles sooner.
PROFILE ?=
LISTEN ?= 127.0.0.1:8443
ADMIN_LISTEN ?= 127.0.0.1:8080
# The same places as the tests look in. `make test` installs helm into the last.
HELM ?= $(firstword $(wildcard $(KUBEBUILDER_ASSETS:=/helm)) $(shell command -v helm) $(wildcard .tools/helm/bin/helm) helm)
MANIFESTS ?= manifests
IMAGE ?= scalegate:0.1.0
IMAGE_ARCHIVE ?= target/scalegate.tar
IMAGE_PROFILE ?= release

SCALEGATE = cargo run --locked --quiet $(PROFILE:%=--profile %) --

.PHONY: run test lint manifests image docs bench reliability fuzz

# Serves on loopback, without a cluster.
run:
	cargo build --locked $(PROFILE:%=--profile %)
	@test -e certs/tls.crt || $(SCALEGATE) certs certs
	@printf '\nTry it from another terminal:\n\n  %s\n\n' \
	  "curl --cacert certs/ca.crt -H 'Content-Type: application/json' --data-binary @tests/reviews/defaulted.json https://$(LISTEN)/mutate"
	@$(SCALEGATE) serve --listen $(LISTEN) --admin-listen $(ADMIN_LISTEN) $(ARGS)

test:
	cargo test --locked --no-fail-fast

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	shellcheck .ci/run fuzz/run image/build image/try
	$(HELM) lint --quiet --strict manifests/chart

# Each is rendered before its file is opened, so that a failure leaves the file whole.
RENDER = $(HELM) template scalegate manifests/chart --namespace scalegate
GENERATED = '\# Rendered from manifests/chart by `make manifests`. Do not edit.'
manifests:
	chart=$$($(RENDER) --set crds.install=false) && \
	printf '%s\n' $(GENERATED) "$$(cat manifests/namespace.yaml)" "$$chart" > $(MANIFESTS)/install.yaml
	crds=$$($(RENDER) --show-only templates/crd-autoscalers.yaml --show-only templates/crd-scale-factors.yaml) && \
	printf '%s\n' $(GENERATED) '# Deleting these deletes every object of the two kinds.' "$$crds" > $(MANIFESTS)/crds.yaml

# Only the last crate gets the flag, so the other builds' work is reused.
image:
	cargo rustc --locked --profile $(IMAGE_PROFILE) --bin scalegate -- -C target-feature=+crt-static
	image/build target/$(IMAGE_PROFILE:dev=debug)/scalegate $(IMAGE_ARCHIVE) $(IMAGE)

docs:
	$(SCALEGATE) rules --markdown > docs/rules.md

bench:
	cargo bench --bench bench -- $(ONLY)

reliability:
	cargo test --release --test reliability -- --ignored --nocapture --test-threads=1

fuzz:
	fuzz/run
