//! TriggerAuthentication and ClusterTriggerAuthentication: which parameters they supply, and what KEDA refuses.
//!
//! No finding here quotes a token or a URL.

use indoc::indoc;

use crate::{
    document::{Field, Value},
    families::{
        api_kinds::TRIGGER_AUTHENTICATION,
        common_rules::{CONTRADICTORY_FIELDS, DUPLICATE_ENTRY, INEFFECTIVE_SETTING},
        explanation::{Explanation, Question},
        family::Autoscaler,
        reader::{Given, Reader, UNKNOWN_VALUE, missing, record, unknown_field},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        object::Object,
        rule::{Reach, Rule, Severity},
        supplies::Supplied,
        view::Content,
    },
    values::text::quoted,
};

const REFUSED: &str = "KEDA's schema refuses it";
const WEBHOOK: Doubt = Doubt::OptionalWebhook("KEDA's webhook");

pub static UNUSABLE_IDENTITY: Rule = Rule {
    id: "unusable-identity",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A TriggerAuthentication's pod identity or OAuth2 client has a setting that KEDA's webhook refuses.",
    why: "It refuses an empty `identityId`, `identityTenantId` or `clientId`, and a `tokenUrl` that is not an http or \
        https URL. Where that webhook is not installed, the object is stored and signing in may fail.",
    bad: indoc! {r#"
        kind: TriggerAuthentication
        spec:
          podIdentity: {provider: azure-workload, identityId: ""}
    "#},
    good: indoc! {"
        kind: TriggerAuthentication
        spec:
          podIdentity: {provider: azure-workload}
    "},
};

pub struct Authentication<'a> {
    /// Each entry's `parameter`.
    parameters: Vec<Field<'a>>,
    /// It also supplies parameters that it does not name.
    has_unnamed: bool,
    has_identity: bool,
}

impl<'a> Authentication<'a> {
    pub fn read(object: &Object<'a>, reader: &mut Reader) -> Self {
        reader.require(object.spec(), REFUSED);
        record!(reader, object.spec() => {
            identity: "podIdentity",
            secrets: "secretTargetRef",
            config_maps: "configMapTargetRef",
            variables: "env",
            file: "filePath",
            hashicorp: "hashiCorpVault",
            azure: "azureKeyVault",
            gcp: "gcpSecretManager",
            aws: "awsSecretManager",
            tokens: "boundServiceAccountToken",
            oauth2: "oauth2",
        });
        let has_identity = read_identity(identity, WEBHOOK, reader);
        read_oauth2(oauth2, reader);
        let has_file = !reader.text(file).non_empty().is_absent();
        let is_whole = !matches!(object.spec().value(), Value::Unknown);
        let mut authentication =
            Self { parameters: Vec::new(), has_identity, has_unnamed: has_file || oauth2.is_written() || !is_whole };
        let mut entries = |list, required, optional, reader: &mut Reader| {
            authentication.read_entries(list, required, optional, reader)
        };
        entries(secrets, &["name", "key"], &[], reader);
        entries(config_maps, &["name", "key"], &[], reader);
        entries(variables, &["name"], &["containerName"], reader);
        entries(tokens, &["serviceAccountName"], &[], reader);
        if hashicorp.is_written() {
            entries(read_hashicorp_vault(hashicorp, reader), &["path", "key"], &["type", "pkiData"], reader);
        }
        if azure.is_written() {
            record!(reader, azure => { address: "vaultUri", list: "secrets", _login: "credentials", identity: "podIdentity", _cloud: "cloud" });
            reader.require(address, REFUSED);
            entries(read_vault(list, identity, reader), &["name"], &["version"], reader);
        }
        if gcp.is_written() {
            record!(reader, gcp => { list: "secrets", _login: "credentials", identity: "podIdentity" });
            entries(read_vault(list, identity, reader), &["id"], &["version"], reader);
        }
        if aws.is_written() {
            record!(reader, aws => { list: "secrets", _login: "credentials", identity: "podIdentity", _region: "region" });
            entries(read_vault(list, identity, reader), &["name"], &["versionId", "versionStage", "secretKey"], reader);
        }
        if has_file && object.root.kind() == Some(TRIGGER_AUTHENTICATION.kind) {
            let message = "only a ClusterTriggerAuthentication may read a file, so a trigger that uses this one fails";
            let finding = Finding::new(&CONTRADICTORY_FIELDS, &file.path(), message, "change the kind, or remove it");
            // An older KEDA drops the field.
            reader.add(finding.with_doubt(Doubt::Version("KEDA")));
        } else if has_file && !authentication.parameters.is_empty() {
            let message = "KEDA takes every parameter from this file, and ignores the other sources";
            reader.add(Finding::new(&INEFFECTIVE_SETTING, &file.path(), message, "keep either the file or the others"));
        }
        authentication
    }

    fn read_entries(
        &mut self,
        list: Field<'a>,
        required: &[&'static str],
        optional: &[&'static str],
        reader: &mut Reader,
    ) {
        self.has_unnamed |= list.value() == Value::Unknown;
        for item in reader.list(list) {
            let known: Vec<&str> = ["parameter"].iter().chain(required).chain(optional).copied().collect();
            for (_, other) in reader.map(item).entries().filter(|(key, _)| !known.contains(key)) {
                reader.add(unknown_field(other, &known, &reader.findings));
            }
            for field in ["parameter"].iter().chain(required).map(|key| item.get(key)) {
                reader.require(field, REFUSED);
                reader.text(field);
            }
            self.parameters.push(item.get("parameter"));
        }
    }
}

/// Returns the list of secrets.
fn read_vault<'a>(secrets: Field<'a>, identity: Field, reader: &mut Reader) -> Field<'a> {
    // KEDA's webhook does not look into a vault.
    read_identity(identity, Doubt::Tolerated, reader);
    reader.require(secrets, REFUSED);
    secrets
}

/// Returns the list of secrets.
fn read_hashicorp_vault<'a>(vault: Field<'a>, reader: &mut Reader) -> Field<'a> {
    record!(reader, vault => {
        address: "address",
        method: "authentication",
        secrets: "secrets",
        _namespace: "namespace",
        _login: "credential",
        _role: "role",
        _mount: "mount",
    });
    for field in [address, method, secrets] {
        reader.require(field, REFUSED);
    }
    // People write the token itself here.
    if method.text().is_some_and(|method| !["token", "kubernetes"].contains(&method)) {
        let message = "KEDA does not know this way to sign in to Vault";
        reader.add(Finding::new(&UNKNOWN_VALUE, &method.path(), message, "write the word token, or kubernetes"));
    }
    secrets
}

/// Whether there may be an identity.
fn read_identity(field: Field, doubt: Doubt, reader: &mut Reader) -> bool {
    if !field.is_written() {
        return false;
    }
    record!(reader, field => {
        provider: "provider",
        id: "identityId",
        tenant: "identityTenantId",
        authority: "identityAuthorityHost",
        role: "roleArn",
        external_id: "externalID",
        owner: "identityOwner",
    });
    reader.require(provider, REFUSED);
    let provider = reader.choice(provider, &["azure-workload", "gcp", "aws", "aws-eks", "none"]);
    let owner = reader.choice(owner, &["keda", "workload"]);
    let is_set = |field: Field| field.text().is_some_and(|text| !text.is_empty());
    let is_unset = |field: Field| field.is_absent() || field.text() == Some("");
    let mut faults = Vec::new();
    if provider == Given::Known("azure-workload") {
        faults.extend([id, tenant].into_iter().filter(|field| field.text() == Some("")).map(empty));
        faults.extend(
            (is_set(authority) && tenant.is_absent())
                .then(|| missing(tenant, "identityAuthorityHost has no tenant to sign in to")),
        );
    } else if provider == Given::Known("aws") {
        if is_set(role) && owner == Given::Known("workload") {
            let message =
                "with identityOwner: workload, the role comes from the workload's service account, not from here";
            faults.push(Finding::new(&CONTRADICTORY_FIELDS, &role.path(), message, "remove one of the two"));
        }
        faults.extend(
            (is_set(external_id) && is_unset(role)).then(|| missing(role, "the external ID has no role to go with")),
        );
    }
    reader.findings.extend(faults.into_iter().map(|finding| finding.with_doubt(doubt)));
    provider != Given::Known("none")
}

fn read_oauth2(field: Field, reader: &mut Reader) {
    if !field.is_written() {
        return;
    }
    record!(reader, field => {
        grant: "type",
        client: "clientId",
        _secret: "clientSecret",
        url: "tokenUrl",
        _scopes: "scopes",
        _parameters: "tokenUrlParams",
    });
    // An older KEDA drops the whole block.
    let doubt = |finding: &mut Finding| finding.doubt = Some(Doubt::Version("KEDA"));
    reader.amending(doubt, |reader| {
        reader.choice(grant, &["clientCredentials"]);
        reader.require(client, REFUSED);
        reader.require(url, REFUSED);
    });
    reader.findings.extend((client.text() == Some("")).then(|| empty(client)));
    let has_host = |url: &str| {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
            && !rest.is_empty()
            && !rest.starts_with(['/', '?', '#'])
    };
    if url.text().is_some_and(|url| !has_host(url)) {
        let message = "this is not an http or https URL, so no token can be fetched";
        reader.add(Finding::new(&UNUSABLE_IDENTITY, &url.path(), message, "start it with https:// and a host"));
    }
}

fn empty(field: Field) -> Finding {
    let message = format!("{} is empty", field.key());
    Finding::new(&UNUSABLE_IDENTITY, field, message, "give it a value, or leave it out").with_doubt(WEBHOOK)
}

impl Autoscaler for Authentication<'_> {
    fn check(&self, findings: &mut Findings) {
        let mut seen = foldhash::HashSet::default();
        for (field, name) in self.parameters.iter().filter_map(|field| Some((*field, field.text()?))) {
            if !seen.insert(name) {
                let message = format!("the parameter {} is supplied twice, and KEDA uses only one value", quoted(name));
                findings.add(Finding::new(&DUPLICATE_ENTRY, field, message, "keep one").with_doubt(Doubt::Tolerated));
            }
        }
    }

    fn content(&self) -> Content {
        let identity = self.has_identity.then_some(Some(Supplied::IDENTITY));
        let named = || self.parameters.iter().map(|field| field.text()).chain(identity).collect();
        Content::Authentication(if self.has_unnamed { Supplied::ANYTHING } else { named() })
    }

    /// It does nothing by itself.
    fn explain(&self, _: &Question) -> Explanation {
        Explanation::default()
    }
}
