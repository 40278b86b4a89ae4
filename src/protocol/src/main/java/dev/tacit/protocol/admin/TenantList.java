package dev.tacit.protocol.admin;

import java.util.List;

/** The tenants of a service. */
public record TenantList(List<String> tenants) {}
