FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo rustc --release --locked --bin scalegate -- -C target-feature=+crt-static \
    && cp target/release/scalegate /scalegate

# `make image` builds this stage alone, from a binary compiled outside.
FROM scratch
COPY --from=build /scalegate /usr/local/bin/scalegate
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/scalegate"]
