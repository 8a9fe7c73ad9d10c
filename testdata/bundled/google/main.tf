# Resources named `good` break no bundled rule. Those named `bad` break each rule that their type has.
terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

provider "google" {
  project      = "demo-project"
  region       = "europe-west1"
  zone         = "europe-west1-b"
  access_token = "dummy"
}

resource "google_kms_crypto_key" "good" {
  name            = "good"
  key_ring        = "projects/demo-project/locations/europe-west1/keyRings/main"
  rotation_period = "7776000s"
}

resource "google_kms_crypto_key" "bad" {
  name     = "bad"
  key_ring = "europe-west1/main"
}

resource "google_storage_bucket" "good" {
  name                        = "good"
  location                    = "EU"
  uniform_bucket_level_access = true
  encryption {
    default_kms_key_name = google_kms_crypto_key.good.id
  }
  versioning {
    enabled = true
  }
  logging {
    log_bucket = "audit"
  }
  lifecycle_rule {
    action {
      type = "Delete"
    }
    condition {
      age        = 30
      with_state = "ARCHIVED"
    }
  }
}

resource "google_storage_bucket" "bad" {
  name     = "bad"
  location = "US"
}

resource "google_storage_bucket_iam_member" "good" {
  bucket = google_storage_bucket.bad.name
  role   = "roles/storage.objectViewer"
  member = "group:data@example.com"
}

resource "google_storage_bucket_iam_member" "bad" {
  bucket = google_storage_bucket.bad.name
  role   = "roles/storage.objectViewer"
  member = "allUsers"
}

resource "google_project_iam_member" "bad" {
  project = "demo-project"
  role    = "roles/owner"
  member  = "user:someone@example.com"
}

resource "google_sql_database_instance" "good" {
  name                = "good"
  database_version    = "POSTGRES_16"
  encryption_key_name = google_kms_crypto_key.good.id
  settings {
    tier = "db-f1-micro"
    backup_configuration {
      enabled = true
    }
    maintenance_window {
      day  = 7
      hour = 0
    }
    ip_configuration {
      ipv4_enabled    = false
      private_network = google_compute_network.good.id
      ssl_mode        = "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"
    }
  }
}

resource "google_sql_database_instance" "bad" {
  name                = "bad"
  database_version    = "POSTGRES_16"
  deletion_protection = false
  settings {
    tier = "db-f1-micro"
    ip_configuration {
      authorized_networks {
        value = "0.0.0.0/0"
      }
    }
  }
}

resource "google_compute_network" "good" {
  name                    = "good"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "good" {
  name                     = "good"
  network                  = google_compute_network.good.id
  ip_cidr_range            = "10.0.0.0/24"
  private_ip_google_access = true
  log_config {
    flow_sampling = 0.5
  }
}

resource "google_compute_subnetwork" "bad" {
  name          = "bad"
  network       = google_compute_network.good.id
  ip_cidr_range = "10.0.1.0/24"
}

resource "google_compute_firewall" "good" {
  name          = "good"
  network       = google_compute_network.good.name
  source_ranges = ["0.0.0.0/0"]
  allow {
    protocol = "tcp"
    ports    = ["443"]
  }
}

resource "google_compute_firewall" "bad" {
  name          = "bad"
  network       = google_compute_network.good.name
  direction     = "INGRESS"
  source_ranges = ["0.0.0.0/0"]
  allow {
    protocol = "tcp"
  }
}

resource "google_compute_disk" "bad" {
  name = "bad"
}

resource "google_compute_instance" "bad" {
  name         = "bad"
  machine_type = "e2-small"
  boot_disk {
    source = google_compute_disk.bad.name
  }
  network_interface {
    subnetwork = google_compute_subnetwork.bad.name
    access_config {}
  }
  service_account {
    scopes = ["cloud-platform"]
  }
}

resource "google_container_cluster" "good" {
  name                  = "good"
  location              = "europe-west1"
  initial_node_count    = 1
  enable_shielded_nodes = true
  private_cluster_config {
    enable_private_nodes = true
  }
  master_authorized_networks_config {
    cidr_blocks {
      cidr_block = "192.0.2.0/24"
    }
  }
  ip_allocation_policy {}
  workload_identity_config {
    workload_pool = "demo-project.svc.id.goog"
  }
}

resource "google_container_cluster" "bad" {
  name               = "bad"
  location           = "europe-west1"
  initial_node_count = 1
  enable_legacy_abac = true
}

resource "google_container_node_pool" "good" {
  name    = "good"
  cluster = google_container_cluster.good.id
  autoscaling {
    min_node_count = 1
    max_node_count = 3
  }
}

resource "google_bigquery_dataset" "bad" {
  dataset_id = "bad"
  access {
    role          = "READER"
    special_group = "allAuthenticatedUsers"
  }
}

resource "google_bigquery_table" "good" {
  dataset_id = google_bigquery_dataset.bad.dataset_id
  table_id   = "good"
  encryption_configuration {
    kms_key_name = google_kms_crypto_key.good.id
  }
}

resource "google_dns_managed_zone" "good" {
  name     = "good"
  dns_name = "example.com."
  dnssec_config {
    state = "on"
  }
}
