#include "db/postgres/schema.hpp"

namespace podwave::db::postgres {

// Each function is one statement to its caller, so that a process which stands still holds none of these locks.
// `actions` is never joined with a batch: its statistics often say that it is empty, and the join then reads all of it.
// `claims` rows are locked in the order of their key, before any row of `actions`.
const std::string_view first_campus = R"sql(
-- A row for each lease that a controller or a worker has had. A lease is never revived: its process joins anew.
CREATE TABLE members (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- A worker's label, such as building=b1. Empty for a controller.
  area text NOT NULL,
  login text NOT NULL DEFAULT session_user,
  host text NOT NULL,
  pid bigint NOT NULL,
  -- What tells that process from any other.
  mark text NOT NULL,
  expires_at timestamptz NOT NULL,
  has_lapsed boolean NOT NULL DEFAULT false,
  -- Set once it is known to send nothing more.
  ending text CHECK (ending IN ('left', 'dead', 'fenced'))
);
CREATE UNIQUE INDEX one_leader ON members (area) WHERE area = '' AND NOT has_lapsed;
CREATE INDEX unended_members ON members (id) WHERE ending IS NULL;

-- One worker has all of a pod's actions, so that it knows what is under way there.
CREATE TABLE claims (
  pod text COLLATE "C" NOT NULL,
  area text COLLATE "C" NOT NULL,
  owner bigint,
  has_news boolean NOT NULL,
  PRIMARY KEY (pod, area)
);
CREATE INDEX claims_with_news ON claims (area) WHERE has_news;
CREATE INDEX claims_by_owner ON claims (owner);

CREATE TABLE actions (
  id bigint PRIMARY KEY,
  pod text COLLATE "C" NOT NULL,
  area text COLLATE "C" NOT NULL,
  device text NOT NULL,
  step text NOT NULL,
  -- It only ends a load, which no hold may delay.
  is_urgent boolean NOT NULL,
  body text NOT NULL,
  owner bigint,
  -- Its owner has asked to act, and may do so at any time until it says that the action is over.
  is_armed boolean NOT NULL DEFAULT false,
  is_cancelled boolean NOT NULL DEFAULT false,
  -- The owner's latest intent that is committed, and what was seen before it.
  permit bigint,
  seen_before text,
  has_news boolean NOT NULL DEFAULT false
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX actions_by_pod ON actions (pod);

CREATE TABLE reports (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  action bigint NOT NULL,
  intent bigint,
  body text NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- Readings that a command asks of a worker.
CREATE TABLE errands (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  area text NOT NULL,
  asked_at timestamptz NOT NULL DEFAULT now(),
  question text NOT NULL,
  owner bigint,
  answer text
);

CREATE TABLE image_pieces (
  sha256 text NOT NULL,
  number bigint NOT NULL,
  -- The last piece is empty.
  bytes bytea NOT NULL,
  PRIMARY KEY (sha256, number)
);

-- The actions whose owner has lost its lease, and may yet send something.
CREATE VIEW actions_in_doubt AS
SELECT actions.* FROM actions JOIN members ON members.id = owner
WHERE is_armed AND ending IS NULL AND (has_lapsed OR expires_at <= clock_timestamp());

CREATE FUNCTION lease_end() RETURNS timestamptz LANGUAGE sql RETURN clock_timestamp() + interval '10 seconds';

-- A lease is only taken to be over once that is written down, so that no late renewal can cross a takeover.
CREATE FUNCTION note_lapses() RETURNS void LANGUAGE sql BEGIN ATOMIC
  UPDATE members SET has_lapsed = true WHERE id IN (
    SELECT id FROM members WHERE ending IS NULL AND NOT has_lapsed AND expires_at <= clock_timestamp()
    FOR UPDATE SKIP LOCKED);
END;

-- Null if another controller leads.
CREATE FUNCTION take_lead(its_host text, its_pid bigint, its_mark text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$
DECLARE
  generation bigint;
BEGIN
  PERFORM note_lapses();
  INSERT INTO members (area, host, pid, mark, expires_at) SELECT '', its_host, its_pid, its_mark, lease_end()
  WHERE NOT EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed)
  ON CONFLICT DO NOTHING RETURNING id INTO generation;
  RETURN generation;
END $$;

CREATE FUNCTION enlist(its_area text, its_host text, its_pid bigint, its_mark text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = podwave, pg_temp BEGIN ATOMIC
  INSERT INTO members (area, host, pid, mark, expires_at) SELECT its_area, its_host, its_pid, its_mark, lease_end()
  WHERE its_area != '' RETURNING id;
END;

CREATE FUNCTION renew_lease(member bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$ BEGIN
  PERFORM note_lapses();
  UPDATE members SET expires_at = lease_end()
  WHERE id = member AND login = session_user AND NOT has_lapsed AND expires_at > clock_timestamp();
  RETURN FOUND;
END $$;

-- It cannot lapse before the transaction ends. Gives the member's area.
CREATE FUNCTION require_lease(member bigint) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$
DECLARE
  its_area text;
BEGIN
  SELECT area INTO its_area FROM members
  WHERE id = member AND login = session_user AND NOT has_lapsed AND expires_at > clock_timestamp() FOR KEY SHARE;
  IF NOT FOUND THEN RAISE 'the lease has run out' USING ERRCODE = 'PW001'; END IF;
  RETURN its_area;
END $$;

-- By its own word, or by that of a process on its host which has seen that it is gone.
CREATE FUNCTION end_member(member bigint, how text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$ BEGIN
  PERFORM FROM members WHERE id = member AND ending IS NULL AND how IN ('left', 'dead')
    AND (login = session_user OR how = 'dead' AND has_lapsed) FOR UPDATE;
  IF FOUND THEN UPDATE members SET has_lapsed = true, ending = how WHERE id = member; END IF;
  NOTIFY podwave_work;
END $$;

CREATE FUNCTION fence_member(member bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$ BEGIN
  PERFORM note_lapses();
  NOTIFY podwave_work;
  UPDATE members SET ending = 'fenced' WHERE id = member AND has_lapsed AND ending IS NULL;
  RETURN FOUND;
END $$;

-- A leader that stood still in the middle of sending a statement has no time-out running, and would keep its turn.
CREATE FUNCTION end_stale_sessions() RETURNS void LANGUAGE plpgsql SET search_path = podwave, pg_temp AS $$ BEGIN
  PERFORM pg_terminate_backend(session.pid) FROM pg_stat_activity AS session JOIN members
    ON application_name = 'podwave generation ' || id
  WHERE datname = current_database() AND usename = session_user AND xact_start IS NOT NULL
    AND session.pid != pg_backend_pid() AND ending IS DISTINCT FROM 'left'
    AND (has_lapsed OR expires_at <= clock_timestamp());
END $$;

-- A controller that starts issues anew whatever is still wanted.
CREATE FUNCTION cancel_earlier_actions(generation bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$ BEGIN
  IF require_lease(generation) != '' THEN RAISE insufficient_privilege; END IF;
  PERFORM FROM claims ORDER BY pod, area FOR UPDATE;
  DELETE FROM actions WHERE owner IS NULL;
  UPDATE actions SET is_cancelled = true, has_news = true;
  UPDATE claims SET has_news = true WHERE pod IN (SELECT pod FROM actions);
  NOTIFY podwave_work;
END $$;

CREATE TYPE work_order AS (
  verb text, id bigint, pod text, area text, device text, step text, is_urgent boolean, permit bigint, body text);

-- The leader's side: starts, permits and cancellations in, and the workers' reports out.
CREATE FUNCTION dispatch(generation bigint, listed json) RETURNS TABLE (of_action bigint, of_intent bigint, report text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$
DECLARE
  orders work_order[] := ARRAY (SELECT json_populate_recordset(NULL::work_order, listed));
  given work_order;
BEGIN
  IF require_lease(generation) != '' THEN RAISE insufficient_privilege; END IF;
  IF cardinality(orders) > 0 THEN
    INSERT INTO claims SELECT DISTINCT pod COLLATE "C", area COLLATE "C", NULL::bigint, true FROM unnest(orders) ORDER BY 1, 2
    ON CONFLICT (pod, area) DO UPDATE SET has_news = true;
    INSERT INTO actions (id, pod, area, device, step, is_urgent, body)
    SELECT id, pod, area, device, step, is_urgent, body FROM unnest(orders) WHERE verb = 'start';
    FOREACH given IN ARRAY orders LOOP
      IF given.verb = 'permit' THEN
        UPDATE actions SET permit = given.permit, seen_before = given.body, has_news = true WHERE id = given.id;
      ELSIF given.verb = 'cancel' THEN
        UPDATE actions SET is_cancelled = true, has_news = true WHERE id = given.id;
      END IF;
    END LOOP;
    NOTIFY podwave_work;
  END IF;
  RETURN QUERY WITH taken AS (DELETE FROM reports RETURNING *) SELECT action, intent, body FROM taken ORDER BY id;
END $$;

CREATE TYPE work_report AS (number bigint, action bigint, intent bigint, is_last boolean, body text);

-- A worker's side: reports in, and news of its actions out. `its_order` is null unless the action is new to it.
CREATE FUNCTION exchange(member bigint, listed json)
RETURNS TABLE (of_action bigint, its_order text, its_reading text, its_permit bigint, was_cancelled boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$
DECLARE
  own_area text := require_lease(member);
  told work_report[] := ARRAY (SELECT json_populate_recordset(NULL::work_report, listed));
  lapsed bigint[] := ARRAY (SELECT id FROM members WHERE has_lapsed AND (
    EXISTS (SELECT FROM claims WHERE owner = members.id AND area = own_area) OR ending IS NULL));
  is_led boolean := EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed);
  pods text[];
  held text[] := '{}';
  unsettled text[] := '{}';
BEGIN
  pods := ARRAY (SELECT pod FROM claims WHERE area = own_area AND has_news
    UNION SELECT pod FROM actions WHERE id = ANY (ARRAY (SELECT action FROM unnest(told))));
  IF NOT is_led THEN pods := pods || ARRAY (SELECT pod FROM actions WHERE owner = member AND NOT is_cancelled); END IF;
  pods := ARRAY (SELECT pod FROM claims WHERE area = own_area AND owner = member AND pod = ANY (pods) ORDER BY pod FOR UPDATE);
  WITH free AS (
    SELECT pod FROM claims WHERE area = own_area AND (owner IS NULL OR owner = ANY (lapsed))
    LIMIT 500 FOR UPDATE SKIP LOCKED
  ), won AS (
    UPDATE claims SET owner = member, has_news = true FROM free WHERE area = own_area AND claims.pod = free.pod
    RETURNING claims.pod
  ) SELECT pods || ARRAY (SELECT pod FROM won) INTO pods;

  IF cardinality(told) > 0 THEN
    INSERT INTO reports (action, intent, body)
    SELECT action, intent, news.body FROM unnest(told) AS news
    WHERE news.body != '' AND (SELECT owner = member AND NOT is_cancelled FROM actions WHERE id = action) ORDER BY number;
    UPDATE actions SET is_armed = true
    WHERE id = ANY (ARRAY (SELECT action FROM unnest(told) WHERE intent IS NOT NULL)) AND owner = member AND NOT is_armed;
    DELETE FROM actions WHERE id = ANY (ARRAY (SELECT action FROM unnest(told) WHERE is_last)) AND owner = member;
    NOTIFY podwave_reports;
  END IF;
  IF cardinality(pods) = 0 THEN RETURN; END IF;

  -- With no leader nobody could stop them. It is asked again under the locks, lest a new leader's be hit.
  IF NOT is_led AND NOT EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed) THEN
    UPDATE actions SET is_cancelled = true, has_news = true WHERE pod = ANY (pods) AND area = own_area AND NOT is_cancelled;
  END IF;
  -- Both are rare, and each look at a pod's actions costs much.
  IF EXISTS (SELECT FROM actions WHERE pod = ANY (pods) AND (owner != member OR is_cancelled)) THEN
    -- What an earlier owner has left is free again, unless that one may still act on it.
    UPDATE actions SET owner = NULL, is_armed = false, permit = NULL FROM members
    WHERE pod = ANY (pods) AND actions.area = own_area AND members.id = owner AND owner != member
      AND has_lapsed AND (NOT is_armed OR ending IS NOT NULL);
    DELETE FROM actions WHERE pod = ANY (pods) AND area = own_area AND owner IS NULL AND is_cancelled;
    -- Nothing begins on a pod while another process may send something there that the controller does not wait for.
    held := ARRAY (SELECT pod FROM actions_in_doubt WHERE pod = ANY (pods) AND owner != member
      UNION SELECT pod FROM actions JOIN members ON members.id = owner
      WHERE pod = ANY (pods) AND owner != member AND is_armed AND is_cancelled AND ending IS NULL);
    unsettled := held || ARRAY (SELECT pod FROM actions WHERE pod = ANY (pods) AND area = own_area AND owner != member);
  END IF;

  RETURN QUERY WITH changed AS (
    UPDATE actions SET has_news = false WHERE pod = ANY (pods) AND owner = member AND has_news
    RETURNING id, NULL::text, NULL::text, permit, is_cancelled
  ) SELECT * FROM changed;
  RETURN QUERY WITH begun AS (
    UPDATE actions SET owner = member, has_news = false
    WHERE pod = ANY (pods) AND area = own_area AND owner IS NULL AND (is_urgent OR pod != ALL (held))
    RETURNING id, body, seen_before, permit, is_cancelled
  ) SELECT * FROM begun ORDER BY id;
  UPDATE claims SET has_news = false WHERE pod = ANY (pods) AND area = own_area AND has_news AND pod != ALL (unsettled);
END $$;

CREATE FUNCTION take_errand(member bigint) RETURNS TABLE (errand bigint, its_question text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = podwave, pg_temp AS $$
DECLARE
  own_area text := require_lease(member);
BEGIN
  DELETE FROM errands WHERE area = own_area AND asked_at < now() - interval '1 day';
  RETURN QUERY UPDATE errands SET owner = member WHERE id = (
    SELECT id FROM errands WHERE area = own_area AND answer IS NULL
      AND NOT EXISTS (SELECT FROM members WHERE members.id = owner AND NOT has_lapsed)
    ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id, question;
END $$;

CREATE FUNCTION finish_errand(member bigint, errand bigint, its_answer text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = podwave, pg_temp BEGIN ATOMIC
  SELECT require_lease(member);
  UPDATE errands SET answer = its_answer WHERE id = errand AND owner = member;
END;
)sql";

}  // namespace podwave::db::postgres
